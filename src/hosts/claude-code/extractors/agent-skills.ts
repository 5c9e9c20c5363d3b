// Extracts the skills that an agent preloads or invokes in its initial prompt.
import { memoizeInSession } from '../../../core/cache.ts';
import { memoize } from '../../../core/collections.ts';
import type { DocumentLimits } from '../../../parsers/document.ts';
import {
  allowsModelInvocation,
  createValueLocator,
  getStringField,
  getStringListField,
  getValueSpan,
} from '../../../parsers/frontmatter/fields.ts';
import { type Header, parseHeader } from '../../../parsers/header.ts';
import type { CommandCapability, SettingCapability } from '../../capability.ts';
import { isSkillFile, type ReviewedFile, type Revision } from '../../revision.ts';
import { getSkillDocument } from '../skill-file.ts';
import { extractInjectedCommands } from './injected-commands.ts';
import {
  createDangerousEffect,
  createLowRiskEffect,
  createRiskyEffect,
  createSettingCapability,
  type SettingEffect,
} from '../../extractors/setting-capability.ts';

const stripNamePrefix = (name: string): string => name.slice(name.lastIndexOf(':') + 1);

export const indexSkillsByName = memoizeInSession(({ files }: Revision) => {
  const namedSkills = files.filter(isSkillFile).flatMap((file) => {
    const names = [...file.loadPaths.map(({ name }) => name), getStringField(parseHeader(file.bytes), 'name') ?? ''];
    return [...new Set(names.map(stripNamePrefix))].map((name) => ({ name, file }));
  });
  return Map.groupBy(namedSkills, ({ name }) => name);
});

const listActiveCommands = (file: ReviewedFile, revision: Revision): CommandCapability[] =>
  extractInjectedCommands(file, getSkillDocument(file), revision).filter(({ isActive }) => isActive);

/** Preloading runs a skill's injected `commands` (agent-skills-preload). A skill without any has no effect. */
function findPreloadEffect(commands: readonly CommandCapability[] | undefined): SettingEffect | undefined {
  if (!commands) {
    return createLowRiskEffect('loads a skill from elsewhere into the agent, and runs any commands that it injects');
  }
  if (commands.every(({ analysis }) => analysis.isReadOnly)) {
    return commands.length > 0
      ? createLowRiskEffect("runs that skill's read-only commands when the agent starts")
      : undefined;
  }
  return createDangerousEffect(
    "runs that skill's injected commands when the agent starts, without the approval that invoking it needs",
    'Let the agent invoke the skill when it needs it. If this is intended, a maintainer approves it.',
  );
}

/** Only `disable-model-invocation` prevents preloading (agent-skills-manual-only, agent-skills-denied). */
const createPreloadedCommandLookup = memoizeInSession((revision: Revision) =>
  memoize((name: string) =>
    indexSkillsByName(revision)
      .get(name)
      ?.flatMap(({ file }) =>
        allowsModelInvocation(parseHeader(file.bytes)) ? listActiveCommands(file, revision) : [],
      ),
  ),
);

export function extractPreloadedSkills(
  header: Header,
  revision: Revision,
  limits: DocumentLimits,
): SettingCapability[] {
  const locateValue = createValueLocator(header, 'skills');
  return limits.truncateItems(getStringListField(header, 'skills', /[\s,]+/), 'skills').flatMap((name) => {
    const effect = findPreloadEffect(createPreloadedCommandLookup(revision)(stripNamePrefix(name)));
    if (!effect) return [];
    return createSettingCapability(`skills: ${name}`, effect, locateValue(name), `skills ${effect.risk} ${name}`);
  });
}

const INITIAL_PROMPT_HELP = 'Remove it, and let the user type it.';

/** `initialPrompt` applies only when the agent is the session's main agent (settings-agent-initial-prompt). */
function findInitialPromptEffect(prompt: string, isMainAgent: boolean): SettingEffect | undefined {
  if (!prompt.startsWith('/')) {
    return isMainAgent
      ? createRiskyEffect('is sent at the start of each session, as if typed', INITIAL_PROMPT_HELP)
      : undefined;
  }
  return isMainAgent
    ? createDangerousEffect(
        'invokes that skill at the start of each session, with its grants and commands',
        INITIAL_PROMPT_HELP,
      )
    : createRiskyEffect(
        'invokes that skill, with its grants and commands, when a session starts as this agent',
        INITIAL_PROMPT_HELP,
      );
}

/**
 * Returns the keys of the hooks and commands that `prompt` runs automatically, since its skill name may later resolve
 * to a different skill.
 */
function listInvokedCapabilityKeys(prompt: string, revision: Revision): string[] {
  const [, name = ''] = /^\/(\S+)/.exec(prompt) ?? [];
  return (indexSkillsByName(revision).get(stripNamePrefix(name)) ?? []).flatMap(({ file }) => [
    ...getSkillDocument(file).hooks.map(({ identity }) => identity),
    ...listActiveCommands(file, revision).flatMap(({ key, analysis }) => (analysis.isReadOnly ? [] : key)),
  ]);
}

export function extractInitialPrompt(header: Header, revision: Revision): SettingCapability[] {
  const prompt = getStringField(header, 'initialPrompt');
  if (prompt === undefined) return [];
  const isMainAgent = [...revision.settings.values()].some(
    ({ agent }) => agent !== undefined && agent === header.data.name,
  );
  const effect = findInitialPromptEffect(prompt, isMainAgent);
  if (!effect) return [];
  const span = getValueSpan(header, 'initialPrompt');
  const identity = JSON.stringify(['initialPrompt', effect.risk, prompt, listInvokedCapabilityKeys(prompt, revision)]);
  return [createSettingCapability(`initialPrompt: ${prompt}`, effect, span, identity)];
}
