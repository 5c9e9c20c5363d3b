import { parseArgs } from 'node:util';
import { type ConfigOverrides, FAIL_ON_LEVELS, PORTABILITY_LEVELS } from '../config/config.ts';
import { RunError } from '../core/errors.ts';
import { formatDidYouMean } from '../core/text/closest-match.ts';
import { formatList, quoteText } from '../core/text/strings.ts';

const COMMANDS = ['check', 'permissions', 'tokens', 'hosts', 'hook', 'init', 'lsp', 'explain'] as const;
const TABLE_FORMATS = ['terminal', 'json', 'markdown'] as const;
const CHECK_FORMATS = [...TABLE_FORMATS, 'compact', 'sarif', 'github'] as const;
const OPTIONS = {
  base: { type: 'string' },
  head: { type: 'string' },
  staged: { type: 'boolean' },
  format: { type: 'string' },
  quiet: { type: 'boolean', short: 'q' },
  rule: { type: 'string', multiple: true },
  portability: { type: 'string' },
  'fail-on': { type: 'string' },
  config: { type: 'string' },
  'no-config': { type: 'boolean' },
  policy: { type: 'string' },
  fix: { type: 'boolean' },
  'dry-run': { type: 'boolean' },
  action: { type: 'string' },
  solo: { type: 'boolean' },
  stdio: { type: 'boolean' },
  // Some editors append this option, which vscode-languageserver reads from `process.argv`.
  clientProcessId: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;
type OptionName = keyof typeof OPTIONS;

/** Options that only the listed commands accept. */
const COMMAND_SPECIFIC_OPTIONS: [OptionName, commands: string[]][] = [
  ['fix', ['check']],
  ['quiet', ['check', 'hook']],
  ['rule', ['check', 'hook']],
  ['staged', ['check', 'permissions', 'tokens', 'hosts']],
  ['action', ['init']],
  ['solo', ['init']],
  ['stdio', ['lsp']],
  ['clientProcessId', ['lsp']],
];
const CONFLICTING_OPTIONS: [OptionName, OptionName][] = [
  ['config', 'no-config'],
  ['fix', 'head'],
  ['staged', 'head'],
];

export interface CliArguments {
  command: (typeof COMMANDS)[number] | 'help' | 'version';
  /** Paths, or for `explain`, rule ids. */
  operands: string[];
  format: (typeof CHECK_FORMATS)[number];
  /** Show errors only. */
  quiet: boolean;
  /** Show only the findings of these rules. Empty means all rules. */
  rules: string[];
  base: string | undefined;
  head: string | undefined;
  /** Check the git index instead of the working tree. */
  staged: boolean;
  config: string | undefined;
  noConfig: boolean;
  policy: string | undefined;
  fix: boolean;
  dryRun: boolean;
  /** For `init`: the `owner/repo@ref` that the workflow uses. */
  action: string | undefined;
  /** For `init`: allow self-approval. */
  solo: boolean;
  overrides: ConfigOverrides;
}

/** Suggests the command closest to `word`, a nonexistent path that may be a mistyped command. */
export const suggestCommand = (word: string): string => formatDidYouMean(word, COMMANDS);

function parseEnumOption<T extends string>(
  flag: string,
  value: string | undefined,
  choices: readonly T[],
): T | undefined {
  const matchedChoice = choices.find((choice) => choice === value);
  if (value === undefined || matchedChoice !== undefined) return matchedChoice;
  throw new RunError(
    `--${flag} takes ${formatList(choices, 9, 'or')}, not ${quoteText(value)}.${formatDidYouMean(value, choices)}`,
  );
}

/** Validates `args` before the strict `parseArgs` call, whose errors do not suggest the closest option. */
function validateOptionSyntax(args: string[]): void {
  for (const token of parseArgs({ args, options: OPTIONS, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(OPTIONS, name)) {
      const knownOptions = Object.keys(OPTIONS).map((optionName) => `--${optionName}`);
      const hint = formatDidYouMean(`--${name}`, knownOptions) || ' See `skillvet --help`.';
      throw new RunError(`Unknown option ${quoteText(rawName)}.${hint}`);
    }
    const takesValue = OPTIONS[name as OptionName].type === 'string';
    if (takesValue && (!value || (value.startsWith('-') && !inlineValue))) {
      throw new RunError(`${rawName} needs a value.`);
    }
    if (!takesValue && value !== undefined) throw new RunError(`${rawName} takes no value.`);
  }
}

function validateOptionCombination(command: string, values: Partial<Record<OptionName, unknown>>): void {
  const unsupportedOption = COMMAND_SPECIFIC_OPTIONS.find(
    ([name, commands]) => values[name] && !commands.includes(command),
  );
  if (unsupportedOption) throw new RunError(`--${unsupportedOption[0]} does not work with \`skillvet ${command}\`.`);
  const conflict = CONFLICTING_OPTIONS.find((names) => names.every((name) => values[name]));
  if (conflict) throw new RunError(`--${conflict[0]} and --${conflict[1]} cannot be used together.`);
  if (values['dry-run'] && !values.fix) throw new RunError('--dry-run works only with --fix.');
}

export function parseArguments(args: string[]): CliArguments {
  validateOptionSyntax(args);
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const explicitCommand = COMMANDS.find((command) => command === positionals[0]);
  const command = explicitCommand ?? 'check';
  validateOptionCombination(command, values);
  if (command === 'lsp' && (values.base ?? values.head ?? values.format ?? positionals[1]) !== undefined) {
    throw new RunError(
      '`skillvet lsp` checks the files that the editor opens, and takes no path, --base, --head or --format.',
    );
  }
  return {
    command: values.help || positionals[0] === 'help' ? 'help' : values.version ? 'version' : command,
    operands: positionals.slice(explicitCommand ? 1 : 0),
    format: parseEnumOption('format', values.format, command === 'check' ? CHECK_FORMATS : TABLE_FORMATS) ?? 'terminal',
    quiet: values.quiet ?? false,
    rules: values.rule ?? [],
    base: values.base,
    head: values.head,
    staged: values.staged ?? false,
    config: values.config,
    noConfig: values['no-config'] ?? false,
    policy: values.policy,
    fix: values.fix ?? false,
    dryRun: values['dry-run'] ?? false,
    action: values.action,
    solo: values.solo ?? false,
    overrides: {
      portability: parseEnumOption('portability', values.portability, PORTABILITY_LEVELS),
      failOn: parseEnumOption('fail-on', values['fail-on'], FAIL_ON_LEVELS),
    },
  };
}
