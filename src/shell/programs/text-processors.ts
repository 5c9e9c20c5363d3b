// sed, awk, jq and yq, which are read-only or not depending on their script argument.
import { mayExpandToOption } from '../option-safety.ts';
import type { Word } from '../parse.ts';
import {
  ANY_COMMAND,
  createCriticalGrade,
  createHostRejectedGrade,
  forbidArguments,
  OVERWRITES,
  PIPED_COMMANDS,
  PRINTS_ENVIRONMENT,
  type Program,
  type ProgramTable,
  READ_ONLY,
} from './program.ts';

/** The lookaheads make the match unambiguous, so that no script can cause backtracking. */
const BRACKETS = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:\w+:\]|[^\]\[\n])*\]`;
const SED_ADDRESS = String.raw`(?:\d+(?:~\d+)?|\+\d+|\$|/(?:${BRACKETS}|\\.|[^/\\[\n])*/I?)`;
const SED_SUBSTITUTION = String.raw`s([/|#@,:!%_])(?:${BRACKETS}|\\.|(?!\1)[^\\[\n])*\1(?:\\.|(?!\1)[^\\\n])*\1[gpiI\d]*`;
/** One command that neither runs (`e`), writes (`w`) nor reads another file (`r`). */
const SED_COMMAND = String.raw`[\s;]*(?:${SED_ADDRESS}(?:,${SED_ADDRESS})? *!? *)?(?:\{|(?:[pdqnNPDgGhHx=}]|${SED_SUBSTITUTION}) *(?=[;}\n]|$))`;
const SED_FLAG = /^(?:-[nErsuz]*e?|--(?:quiet|silent|regexp-extended|))$/;

function isReadOnlySedScript({ value, dynamic }: Word): boolean {
  return !dynamic && /^[\s;]*$/.test(value.replace(new RegExp(SED_COMMAND, 'gy'), ''));
}

function isReadOnlySed(args: readonly Word[]): boolean {
  const isOption = ({ value }: Word): boolean => value.startsWith('-');
  if (mayExpandToOption(args) || !args.filter(isOption).every(({ value }) => SED_FLAG.test(value))) return false;
  const optionScripts = args.filter((_, index) => /^-[a-zE]*e$/.test(args[index - 1]?.value ?? ''));
  // BSD sed treats the first operand as the script even if `-e` follows it.
  const firstOperand = args.find((word) => !isOption(word));
  return firstOperand !== undefined && [firstOperand, ...optionScripts].every(isReadOnlySedScript);
}

/** Constructs that run a command, load code, or read the environment or another file. */
const AWK_ESCAPE = /system|getline|ENVIRON|ARGV|SYMTAB|@\s*[A-Za-z_]|\\\r?\n/;
/** If a regex or comment may contain a quote, strings cannot be distinguished from code without a parser. */
const AWK_AMBIGUOUS_QUOTES = /\\"|#|(?:^|[~(,!&|;{}=\s])\/[^/"]*"/;
const AWK_REDIRECT = />(?!=)|(?<!\|)\|(?!\|)/;

function isReadOnlyAwkProgram(program: string): boolean {
  const code = AWK_AMBIGUOUS_QUOTES.test(program) ? program : program.replace(/"[^"]*"/g, '""');
  const printIndex = code.indexOf('print');
  return !AWK_ESCAPE.test(program) && (printIndex < 0 || !AWK_REDIRECT.test(code.slice(printIndex)));
}

function isReadOnlyAwk(args: readonly Word[]): boolean {
  const isSetting = (index: number): boolean =>
    /^-[Fv]/.test(args[index]?.value ?? '') || /^-[Fv]$/.test(args[index - 1]?.value ?? '');
  const [program, ...files] = args.filter((_, index) => !isSetting(index));
  if (!program || program.dynamic || mayExpandToOption(args)) return false;
  const isUnsafe = ({ value }: Word): boolean => /^(?:-.|\/inet)/.test(value);
  return ![program, ...files].some(isUnsafe) && isReadOnlyAwkProgram(program.value);
}

const AWK_RUNS_INPUT = /\bsystem ?\( ?\$|\$\d ?\| ?getline|\| ?"[\w/]*sh"/;
const AWK_RUNS_COMMAND = /\bsystem ?\(|\| ?getline/;
const SED_RUNS_INPUT = /^(?:-[nErsuze]+ )*(?:[\d$]*e|s\/[^/]*\/[^/]*\/[gip]*e[gip]*)$/;
const SED_RUNS_COMMAND = /(?:^|[ ;\d$])e \S|\/[gip]*e[gip]*(?: |$)/;
/** `env` or `$ENV`, or a filter from a file, which may use them. */
const JQ_READS_ENVIRONMENT = /(?<![.\w"/$-])env\b(?![./-])|\bENV\b|(?:^| )(?:-[a-z]*f|--from-file|include "|import ")/;
/** Arguments that write a file, or read the environment or another file. */
const YQ_UNSAFE_ARGUMENT =
  /^(?:-[a-zA-Z]*[is]|--(?:in-?place|split|from-file))|(?<![.\w/-])(?:(?:str)?env\w*|load\w*|system|eval) ?(?:[(|]|$)(?<!^eval)|\bENV\b/;

const AWK: Program = {
  risk: 'critical',
  reason: 'can run any command through `system()`',
  readOnly: isReadOnlyAwk,
  codeFileOptions: '-f --file -E --exec -i --include',
  allowsOptionClusters: true,
  escalations: [
    [AWK_RUNS_INPUT, { ...ANY_COMMAND, fixedArgumentGrade: PIPED_COMMANDS }],
    [AWK_RUNS_COMMAND, ANY_COMMAND],
  ],
};

export const TEXT_PROCESSORS: ProgramTable = {
  'jq gojq jaq': {
    ...READ_ONLY,
    escalations: [[JQ_READS_ENVIRONMENT, PRINTS_ENVIRONMENT]],
  },
  yq: {
    ...OVERWRITES,
    readOnly: forbidArguments(YQ_UNSAFE_ARGUMENT),
  },
  'sed gsed': {
    ...createCriticalGrade('can run any command through its `e` command'),
    readOnly: isReadOnlySed,
    codeFileOptions: '-f --file',
    allowsOptionClusters: true,
    escalations: [
      [SED_RUNS_INPUT, { ...ANY_COMMAND, fixedArgumentGrade: PIPED_COMMANDS }],
      [SED_RUNS_COMMAND, ANY_COMMAND],
    ],
  },
  awk: { ...AWK, ...createHostRejectedGrade('can run commands through `system()`') },
  'gawk mawk nawk original-awk goawk': AWK,
};
