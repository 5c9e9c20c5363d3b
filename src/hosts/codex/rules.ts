// Reads `.codex/rules/*.rules`. An allowed command runs without a prompt and outside the sandbox.
import { parseStarlarkCalls, type StarlarkCall } from '../../parsers/starlark.ts';
import { createUnreviewableError } from '../../parsers/structured-document.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Grant } from '../../grants/grant.ts';
import { quoteShellArgument } from '../../shell/quoting.ts';
import type { Capability, Restriction } from '../capability.ts';
import { createSettingRestriction } from '../extractors/restrictions.ts';
import {
  createNameGrant,
  createPrefixGrant,
  extractStrictestRules,
  type RuleAction,
} from '../extractors/translated-grants.ts';
import { listStrings } from '../extractors/values.ts';
import type { FileReader } from '../host.ts';
import type { FileContext } from '../key-table.ts';

/** The parameters of each function, in positional order. */
const PARAMETERS = new Map([
  ['prefix_rule', ['pattern', 'decision']],
  ['network_rule', ['host', 'protocol', 'decision']],
  ['host_executable', ['name', 'paths']],
]);

/** Any other decision, and a missing one, is read as `allow`. */
const ACTIONS = new Map<unknown, RuleAction>([
  ['prompt', 'ask'],
  ['forbidden', 'deny'],
  ['deny', 'deny'],
]);

const listCalls = ({ document }: FileContext): StarlarkCall[] => (document.value as StarlarkCall[] | undefined) ?? [];

const getArgument = ({ name, args }: StarlarkCall, parameter: string): unknown =>
  args[parameter] ?? args[PARAMETERS.get(name)?.indexOf(parameter) ?? -1];

/** A nested list in `pattern` holds alternatives. Returns each combination as a command prefix. */
function expandPattern(pattern: unknown, { limits }: FileContext): string[] {
  let prefixes = [''];
  for (const element of limits.truncateItems([pattern].flat(), 'words in one pattern')) {
    const words = limits.truncateItems(listStrings(element), 'alternatives').map(quoteShellArgument);
    const combinations = prefixes.flatMap((prefix) => words.map((word) => `${prefix} ${word}`.trimStart()));
    prefixes = limits
      .truncateItems(combinations, 'alternatives in one pattern')
      .filter((prefix) => limits.isGrantWithinLimit(prefix));
  }
  return prefixes;
}

function listCallGrants(call: StarlarkCall, context: FileContext): Grant[] {
  if (call.name === 'prefix_rule') {
    return expandPattern(getArgument(call, 'pattern'), context).map((prefix) =>
      createPrefixGrant(`prefix_rule(${prefix})`, prefix),
    );
  }
  const hosts = call.name === 'network_rule' ? listStrings(getArgument(call, 'host')) : [];
  return hosts.map((host) => createNameGrant(`network_rule(${host})`, 'WebFetch', host.toLowerCase()));
}

function listExecutableRestrictions(call: StarlarkCall, index: number): Restriction[] {
  if (call.name !== 'host_executable') return [];
  const subject = `host_executable(${listStrings(getArgument(call, 'name')).join()})`;
  const restriction = createSettingRestriction(subject, 'limits the paths that match its rules', 'medium');
  return [{ ...restriction, allowedEntries: listStrings(getArgument(call, 'paths')), jsonPath: [index] }];
}

const noteSandboxBypass = (capability: Capability): Capability =>
  capability.subject.startsWith('prefix_rule')
    ? { ...capability, reason: `${capability.reason}, outside the sandbox` }
    : capability;

export const RULES_READER: FileReader = {
  format: parseStarlarkCalls,
  extract(context) {
    const calls = context.limits.truncateItems(listCalls(context), 'rules', LIMITS.settingsRules);
    const rules = calls.values().flatMap((call, index) => {
      const action = ACTIONS.get(getArgument(call, 'decision')) ?? 'allow';
      return listCallGrants(call, context).map((grant) => ({ action, grant, path: [index] }));
    });
    const { capabilities, restrictions } = extractStrictestRules(
      rules.take(LIMITS.settingsRules + 1).toArray(),
      context,
    );
    return {
      capabilities: capabilities.map(noteSandboxBypass),
      restrictions: [...restrictions, ...calls.flatMap(listExecutableRestrictions)],
    };
  },
  validate(context) {
    const { document } = context;
    const index = listCalls(context).findIndex(({ name }) => !PARAMETERS.has(name));
    if (index < 0) return document.error;
    const help = 'Use only `prefix_rule`, `network_rule` and `host_executable`.';
    return createUnreviewableError('it calls a function that skillvet does not know', document.getSpan([index]), help);
  },
};
