// Parses the tool rules of Gemini CLI: the entries of `tools.allowed` and similar lists, and policy files.
import { isRecord } from '../../core/collections.ts';
import { parseWordSet } from '../../core/text/strings.ts';
import type { Grant } from '../../grants/grant.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import type { ExtractionResult } from '../capability.ts';
import {
  addCondition,
  createEquivalentGrant,
  createNameGrant,
  createNoOpGrant,
  createPrefixGrant,
  extractOrderedRules,
  listRegexGrants,
  type RuleAction,
} from '../extractors/translated-grants.ts';
import { listPathItems, listStrings } from '../extractors/values.ts';
import type { KeyContext } from '../key-table.ts';

const SHELL_TOOL = /^(?:run_shell_command|ShellTool|Shell)$/;
const EQUIVALENT_RULES: [tool: RegExp, rule: string][] = [
  [/^(?:write_file|replace|edit|WriteFileTool|EditTool)$/, 'Edit(*)'],
  [/^(?:web_fetch|WebFetchTool)$/, 'WebFetch'],
  [/^(?:google_web_search|WebSearchTool)$/, 'WebSearch'],
  [/^(?:read_file|read_many_files|ReadFileTool|ReadManyFilesTool)$/, 'Read(*)'],
];
const READ_ONLY_TOOLS = parseWordSet(`
  glob grep_search search_file_content list_directory write_todos ask_user get_internal_docs enter_plan_mode
  GlobTool GrepTool LSTool`);

function createToolGrant(rule: string, tool: string, commandPrefix = ''): Grant {
  if (tool === '*' || SHELL_TOOL.test(tool)) return createPrefixGrant(rule, commandPrefix);
  const equivalent = EQUIVALENT_RULES.find(([pattern]) => pattern.test(tool))?.[1];
  if (equivalent !== undefined) return createEquivalentGrant(rule, equivalent);
  if (READ_ONLY_TOOLS.has(tool)) return createNoOpGrant(rule);
  const mcpName = tool.includes('__') ? tool : /^mcp_(.+)/.exec(tool)?.[1]?.replace(/_|$/, '__');
  return mcpName === undefined
    ? createNameGrant(rule, tool)
    : createNameGrant(rule, 'mcp', mcpName.replace(/__$/, '__*'));
}

/** Parses `tool`, or `tool(command prefix)`. */
export function parseToolRule(rule: string): Grant[] {
  const [, tool = '', commandPrefix] = /^([^(]*)(?:\(([^]*)\))?/.exec(rule.trim()) ?? [];
  return [createToolGrant(rule, tool.trim(), commandPrefix)];
}

/** Any other decision is read as `allow`. */
const ACTIONS = new Map<unknown, RuleAction>([
  ['ask_user', 'ask'],
  ['deny', 'deny'],
]);
const CONDITION_KEYS = ['argsPattern', 'modes', 'subagent', 'interactive', 'toolAnnotations'];

function listPolicyGrants({ toolName, mcpName, commandPrefix, commandRegex }: Record<string, unknown>): Grant[] {
  return listStrings(toolName ?? '*').flatMap((tool) => {
    if (typeof mcpName === 'string') return createNameGrant(`mcp_${mcpName}_${tool}`, 'mcp', `${mcpName}__${tool}`);
    if (tool !== '*' && !SHELL_TOOL.test(tool)) return createToolGrant(tool, tool);
    // The expression is anchored at the start of the command.
    if (typeof commandRegex === 'string') {
      return listRegexGrants(`${tool}(/${commandRegex}/)`, `^${commandRegex.replace(/^\^/, '')}`);
    }
    return listStrings(commandPrefix ?? '').map((prefix) =>
      createPrefixGrant(prefix ? `${tool}(${prefix})` : tool, prefix),
    );
  });
}

/** Extracts the `[[rule]]` tables of a policy. The highest priority applies, and `allow` is assumed to win a tie. */
export function extractPolicyRules(context: KeyContext): ExtractionResult {
  const { limits } = context;
  const rules = limits
    .truncateItems(listPathItems(context.value, context.path), 'rules')
    .flatMap(({ value: rule, path }) => {
      if (
        !isRecord(rule) ||
        !limits.acceptCommand(toCanonicalJson([rule.toolName, rule.commandPrefix, rule.commandRegex]))
      ) {
        return [];
      }
      const action = ACTIONS.get(rule.decision) ?? 'allow';
      const conditions = CONDITION_KEYS.filter((key) => key in rule).map((key) => [key, rule[key]]);
      return listPolicyGrants(rule).map((grant) => ({
        action,
        grant: conditions.length > 0 ? addCondition(grant, toCanonicalJson(conditions)) : grant,
        path: [...path, 'decision'],
        priority: Number(rule.priority) || 0,
      }));
    });
  rules.sort((a, b) => a.priority - b.priority || Number(a.action === 'allow') - Number(b.action === 'allow'));
  return extractOrderedRules(rules, context);
}
