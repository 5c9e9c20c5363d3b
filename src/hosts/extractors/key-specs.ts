// Key specs that the tables of several hosts use.
import { isRecord } from '../../core/collections.ts';
import { getDirname } from '../../core/text/paths.ts';
import { parseWordList } from '../../core/text/strings.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import type { Risk } from '../../shell/risk.ts';
import { isCredentialsFile, mayBeSecretPath } from '../../shell/secrets.ts';
import type { Capability, SettingCapability } from '../capability.ts';
import { findRepositoryPath } from '../discovery/references.ts';
import type { FileContext, KeyContext, KeySpec, KeyTable } from '../key-table.ts';
import { createSettingRestriction, restrictEntries, restrictValue } from './restrictions.ts';
import {
  createDangerousEffect,
  createRiskyEffect,
  createSettingCapability,
  LEAVE_TO_USER_HELP,
  type SettingEffect,
} from './setting-capability.ts';
import { classifyValues, type EffectClassifier, matchAnyString, matchAnyValue, matchValue } from './setting-values.ts';
import { getUrlOrigin, listPathItems, listStrings, redactUrl } from './values.ts';

const NARROW_EXCEPTION_HELP = 'Keep the exception as narrow as the task allows.';
/** The file system, the home directory, a system directory, or an ancestor of the project. */
const BROAD_DIRECTORY =
  /^(?:\/|:root|[A-Za-z]:|~|\$\{?HOME\}?|\/(?:(?:home|Users)(?:\/[^/]+)?|root|etc|usr|bin|opt)|\.\.(?:\/\.\.)*)[/\\*]*$/;

export const createDangerousUserEffect = (reason: string): SettingEffect =>
  createDangerousEffect(reason, LEAVE_TO_USER_HELP);
export const createRiskyUserEffect = (reason: string): SettingEffect => createRiskyEffect(reason, LEAVE_TO_USER_HELP);

export const ENDPOINT_EFFECT = createDangerousUserEffect(
  "sends the conversation and the user's credentials to that server",
);
export const NO_SANDBOX_EFFECT = createDangerousUserEffect(
  "runs commands outside the sandbox, with the user's full access",
);
export const OPEN_NETWORK_EFFECT = createDangerousUserEffect('lets sandboxed commands send anything to any host');
export const SANDBOX_EXCEPTION_EFFECT = createRiskyEffect('loosens the sandbox', NARROW_EXCEPTION_HELP);
export const EXTERNAL_PLUGIN_EFFECT = createDangerousEffect(
  'installs or enables that plugin, with any hooks and servers that it has',
  'Check what the plugin contains and who can change it. Then have a maintainer approve it.',
);
export const MARKETPLACE_EFFECT = createRiskyEffect(
  'adds that source of plugins',
  'Check who can change it, and pin it to a commit if you can.',
);

export const createValueSpec = (expected: unknown, effect: SettingEffect): KeySpec => ({
  capabilities: matchValue(expected, effect),
});
export const createStringSpec = (effect: SettingEffect): KeySpec => ({ capabilities: matchAnyString(effect) });
export const createClassifierSpec = (classifyValue: EffectClassifier): KeySpec => ({
  capabilities: classifyValues(classifyValue),
});
export const createDenyListSpec = (description: string, risk?: Risk): KeySpec => ({
  restrictions: restrictEntries(description, risk),
});

/** Returns the spec of a boolean whose `safeValue` is a restriction, and whose other value overrides the user's choice. */
export const createSafeguardSpec = (safeValue: boolean, description: string): KeySpec => ({
  capabilities: matchValue(!safeValue, createRiskyUserEffect(`turns off the safeguard that ${description}`)),
  restrictions: restrictValue(safeValue, description),
});

/** Returns the spec of a list that excludes whatever it does not name. */
export const createAllowListSpec = (description: string, risk: Risk = 'medium'): KeySpec => ({
  restrictions: ({ path, value }) => [
    { ...createSettingRestriction(path.join('.'), description, risk), allowedEntries: listStrings(value) },
  ],
});

/** Returns the capability of the entire value at `context.path`. The subject omits the value, which may be a secret. */
export function createKeyCapability(
  { document, path, value }: KeyContext,
  effect: SettingEffect,
  displayValue?: string,
): SettingCapability {
  const key = path.join('.');
  const subject = displayValue ? `${key}: ${displayValue}` : key;
  return createSettingCapability(subject, effect, document.getSpan(path), toCanonicalJson([key, value]));
}

/** Returns the spec of a key that has `effect` with any value other than false or an empty one. */
export const createPresenceSpec = (effect: SettingEffect): KeySpec => ({ capabilities: matchAnyValue(effect) });

/** Returns the spec of a URL, or a list of URLs. Only the origin is displayed. */
export const createUrlSpec = (effect: SettingEffect, isIncluded = (url: string) => url !== ''): KeySpec => ({
  capabilities: (context) =>
    context.limits.truncateItems(listPathItems(context.value, context.path), 'URLs').flatMap(({ value, path }) =>
      typeof value === 'string' && isIncluded(value)
        ? {
            ...createKeyCapability({ ...context, value }, effect, getUrlOrigin(value)),
            span: context.document.getSpan(path),
          }
        : [],
    ),
});

function formatSource(entry: unknown): string {
  if (isRecord(entry)) return formatSource(entry.repo ?? entry.url ?? entry.package ?? entry.path ?? entry.source);
  return typeof entry === 'string' && entry.includes('://') ? redactUrl(entry) : listStrings(entry).join();
}

/** Returns the capability of a plugin or marketplace, which displays its source. */
export const createSourceCapability = (context: KeyContext, effect: SettingEffect): Capability =>
  createKeyCapability(context, effect, formatSource(context.value));

export const MARKETPLACE_SPEC: KeySpec = {
  capabilities: (context) => [createSourceCapability(context, MARKETPLACE_EFFECT)],
};

/** Returns a table that reports each of `keys` with a notice. `reason` is a verb phrase. */
export const markIgnored = (keys: string, reason: string, help: string): KeyTable => {
  const effect: SettingEffect = { risk: 'none', reason, alert: { level: 'ignored', help } };
  const spec: KeySpec = { capabilities: (context) => [{ ...createKeyCapability(context, effect), isActive: false }] };
  return Object.fromEntries(parseWordList(keys).map((key) => [key, spec]));
};

/** Classifies a directory that the agent may access. A directory inside the project needs no review. */
export function classifyDirectory(path: unknown, access: 'read' | 'write'): SettingEffect | undefined {
  if (typeof path !== 'string') return undefined;
  const reason = `lets the agent ${access} there without asking`;
  const isOutside = findRepositoryPath('', path) === undefined || path === ':root';
  const isHiddenHomeEntry =
    access === 'write' &&
    /^(?:~|\$\{?HOME\}?)\/\.(?!cache|npm\/?$|cargo\/registry|gradle\/caches|m2\/repository)/.test(path);
  if (isOutside && (BROAD_DIRECTORY.test(path) || mayBeSecretPath(path) || isHiddenHomeEntry)) {
    return createDangerousEffect(reason, NARROW_EXCEPTION_HELP);
  }
  // Hosts protect their own configuration and git's hooks inside the project.
  const isProtected =
    access === 'write' && /(?:^|\/)\.(?:git|codex|cursor|gemini|agents|claude|vscode)(?:\/|$)/.test(path);
  return isOutside || isProtected ? createRiskyEffect(reason, NARROW_EXCEPTION_HELP) : undefined;
}

export const createDirectorySpec = (access: 'read' | 'write'): KeySpec =>
  createClassifierSpec((path) => classifyDirectory(path, access));

/** Whether `rawPath`, relative to `directory`, leaves the repository or usually contains credentials. */
export function isExternalOrSecretFile(
  rawPath: string,
  { file, revision: { tree } }: FileContext,
  directory = getDirname(file.loadPaths[0].path),
): boolean {
  const path = findRepositoryPath(directory, rawPath);
  if (path === undefined) return true;
  const resolution = tree.resolvePath(path);
  return resolution.kind === 'outside' || isCredentialsFile(resolution.path ?? path, resolution.kind === 'file');
}

/** Returns the spec of paths whose content the host sends to the model. They are relative to the declaring file. */
export const SENT_FILE_SPEC: KeySpec = {
  capabilities: (context) =>
    classifyValues((path) =>
      typeof path === 'string' && isExternalOrSecretFile(path, context)
        ? createDangerousEffect(
            'sends that file, which is outside the project or may contain credentials, to the model',
            'Name a file of this project that contains no secrets.',
          )
        : undefined,
    )(context),
};

/** Returns the spec of a boolean that turns off all hooks if it is `disabledValue`. */
export const createHookSwitchSpec = (disabledValue: boolean): KeySpec => ({
  capabilities: matchValue(
    disabledValue,
    createRiskyEffect('turns off all hooks, guards included', 'Remove the unwanted hooks instead.'),
  ),
  restrictions: (context, capabilities) =>
    capabilities.some(({ kind }) => kind === 'hook')
      ? restrictValue(disabledValue, "keeps the project's hooks from running", 'critical')(context, capabilities)
      : [],
});
