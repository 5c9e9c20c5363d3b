// Finds the deny and ask rules that match nothing (settings-deny-ineffective).
import { quoteText } from '../../../core/text/strings.ts';
import { getJsonValue } from '../../../parsers/json/document.ts';
import type { HostDiagnostic } from '../../diagnostic.ts';
import { listRules } from '../../extractors/values.ts';
import type { FileContext } from '../../key-table.ts';
import { createJsonFix } from '../../schema/diagnostics.ts';
import { findToolIgnoringCase } from '../schemas/matchers.ts';

interface RuleDefect {
  pattern: RegExp;
  /** A clause that can follow "because". */
  cause: string;
  /** Returns the intended rule. */
  correct?: (rule: string) => string;
  /** Used if there is no correction. */
  help?: string;
}

const replaceTool = (rule: string, tool: string): string => rule.replace(/^\w+/, tool);

const RULE_DEFECTS: readonly RuleDefect[] = [
  {
    pattern: /^(?:Write|MultiEdit|NotebookEdit)\((?!\*?\)$).*\)$/s,
    cause: 'only `Edit` takes a path, for every tool that writes',
    correct: (rule) => replaceTool(rule, 'Edit'),
  },
  {
    pattern: /^Glob\((?!\*?\)$).*\)$/s,
    cause: 'only `Read` takes a path, for every tool that reads',
    correct: (rule) => replaceTool(rule, 'Read'),
  },
  {
    pattern: /^\s|\s$|^\w+ +\(/,
    cause: 'Claude Code does not trim spaces',
    correct: (rule) => rule.trim().replace(/^(\w+) +\(/, '$1('),
  },
  {
    pattern: /^\w+\(.*[^)]$|^Bash\(\)$|^\w+(?:[ ,]+\w+)+$|^\w+\([^()]*\)[ ,]+\w+\(/s,
    cause: 'it is not one rule of the form `Tool` or `Tool(pattern)`',
    help: 'Give each rule its own entry, such as `"Bash(git push *)"`.',
  },
  {
    pattern: /^(?:bash|read|edit|write|web[fF]etch|web[sS]earch|Webfetch|Websearch)(?:\(|$)/,
    cause: 'tool names are case-sensitive',
    correct: (rule) => rule.replace(/^\w+/, (name) => findToolIgnoringCase(name) ?? name),
  },
  {
    // After other words, the colon is often part of the command, as in `rake db:*`.
    pattern: /^Bash\((?:(?:git|gh|npm|docker|kubectl|terraform|aws) )?[\w./-]+:\*[ |](?!.*:\*\)$)/s,
    cause: '`:*` works only at the end of a pattern, and is a literal colon elsewhere',
    correct: (rule) => rule.replace(':*', ' *'),
  },
  {
    pattern: /^Bash\([^*]*\*.*:\*\)$/s,
    cause: 'a pattern that ends in `:*` treats its other `*` as plain text',
    help: 'Replace the final `:*` with `*`, and any other `:*` with ` *`.',
  },
  {
    pattern: /^Bash\(command:/,
    cause: '`command:` is matched literally',
    correct: (rule) => rule.replace('command:', ''),
  },
  {
    pattern: /^(?:Read|Edit)\(\$\{?CLAUDE_PROJECT_DIR\}?\//,
    cause: 'variables are not replaced in settings',
    correct: (rule) => rule.replace(/\$\{?CLAUDE_PROJECT_DIR\}?/, ''),
  },
  {
    pattern: /^(?:Read|Edit)\(\.\.\//,
    cause: '`..` cannot leave the project',
    help: 'Start the path with `//` or `~/`.',
  },
  {
    pattern: /^(?:Read|Edit)\([^{]*\{[^{},]*,[^{}]*\}/,
    cause: 'braces are not expanded',
    help: 'Write one rule for each alternative.',
  },
  {
    pattern: /^mcp__[\w-]+:\*$/,
    cause: '`:*` is not a wildcard in the name of an MCP tool',
    correct: (rule) => rule.replace(/(?:__)?:\*$/, ''),
  },
];

/** Whether the deny or ask `rule` is known to match no call. */
export const isIneffectiveRestriction = (rule: string): boolean =>
  RULE_DEFECTS.some(({ pattern }) => pattern.test(rule));

export function listIneffectiveRestrictions({ document, limits }: FileContext): HostDiagnostic[] {
  const entries = ['deny', 'ask'].flatMap((action) =>
    listRules(getJsonValue(document, ['permissions', action]), action, limits).map((entry) => ({ ...entry, action })),
  );
  const keys = new Set(entries.map(({ action, rule }) => `${action} ${rule}`));
  return entries.flatMap(({ action, rule, index }) => {
    const defect = RULE_DEFECTS.find(({ pattern }) => pattern.test(rule));
    const value = defect?.correct?.(rule);
    // Next to its working form, the rule is only redundant.
    if (!defect || [action, 'deny'].some((name) => keys.has(`${name} ${value ?? ''}`))) return [];
    const path = ['permissions', action, index];
    return {
      code: 'ineffective-restriction',
      subject: `${action}: ${rule}`,
      span: document.getSpan(path),
      message: `${quoteText(rule)} ${action === 'deny' ? 'does not deny' : 'does not ask about'} the calls that it names, because ${defect.cause}.`,
      help: defect.help ?? `Write ${quoteText(value ?? '', Infinity)}.`,
      fix: value === undefined ? undefined : createJsonFix(document, { path, correction: { value } }),
    };
  });
}
