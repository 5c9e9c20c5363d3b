// Assesses a command line against the program tables.
import { quoteText } from '../core/text/strings.ts';
import { isVersionOrHelpRequest, listLoadedFiles, scanArguments } from './arguments.ts';
import {
  type Assessment,
  assessScriptFile,
  dropWords,
  EXECUTES_STDIN,
  FIXED_COMMAND,
  getProgramGrade,
  type Invocation,
  isStdinPath,
  pickGrade,
  READ_ONLY_ASSESSMENT,
  RUNS_INLINE_CODE,
  SCRIPT_NAME,
  UNKNOWN_PROGRAM,
} from './assessment.ts';
import { assessCloudCommand } from './cloud-verbs.ts';
import { assessOperandPrefix, assessProgramPrefix, getMaximumGrade } from './completions.ts';
import { hasOnlySafeOptions } from './option-safety.ts';
import type { Word } from './parse.ts';
import { findProgramByName, findProgramByPath, getProgramIndex, isExactProgramName } from './programs/index.ts';
import { PYTHON_MODULES } from './programs/languages.ts';
import {
  ANY_COMMAND,
  createInstallGrade,
  createLowGrade,
  createMediumGrade,
  type Program,
} from './programs/program.ts';
import { getHighestRisk, type Grade } from './risk.ts';
import { ASSIGNMENT, isCodeLoadingAssignment, isSafeCommandAssignment, isStdinLoadingAssignment } from './variables.ts';

const ADDITIONAL_OPTION = /^(?:[-+]\w+|--|\/c)$/i;
const EVAL_FUNCTION =
  /\b(?:eval|pickle|marshal|exec\w*|system|spawn\w*|Function|load(?:string)?|instance_eval|iex|invoke-expression)\b/i;
/** The `function` keyword, data parsers, regular expressions and keys whose names `EVAL_FUNCTION` would match. */
const DATA_ACCESS =
  /\bfunction\b|(?<![\w.])(?:json|tomllib|plistlib)\.load\b|\b(?:sys\.executable|process\.execPath|platform\.system)\b|\/[a-z]*\.exec\b|(?:\[|\.get\()(["'])[\w-]+\1(?:[\])](?!\s*\()|,)/g;
const STDIN_ACCESS = /stdin|\binput\b|<>|\$_\b|\bgets\b|\bARGF\b|\bio\.read|\(0[,)]|^eval;?$/i;

/** Assesses inline code. `words` are the arguments after an option such as `-c`. */
export function assessInlineCode(program: Program, { words, openPrefix }: Invocation): Assessment {
  if (openPrefix !== undefined) return pickGrade(program);
  const code = words.find(
    ({ value }, index) => !ADDITIONAL_OPTION.test(value) && !/^[-+]\w*[oO]$/.test(words[index - 1]?.value ?? ''),
  );
  if (!code || code.value === '-') return EXECUTES_STDIN;
  const isShellCode = program.operand === 'shell';
  if (!isShellCode && EVAL_FUNCTION.test(code.value.replace(DATA_ACCESS, '')) && STDIN_ACCESS.test(code.value)) {
    return EXECUTES_STDIN;
  }
  return { ...RUNS_INLINE_CODE, code, isShellCode };
}

const MAX_WRAPPER_DEPTH = 16;
const PROJECT_SCRIPT = createLowGrade("runs one of the project's scripts");
const LOADS_OTHER_CODE = createMediumGrade('changes which code the program loads');
const REMOTE_SCRIPT = /^(?:https?:|npm:|jsr:|<\()|@(?:latest|v\d)/;
const PACKAGE_WITH_SOURCE = /.@|:/;
const TOOL_VERSION = /^\w+@/;
const SYSTEM_BIN_DIRECTORY = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?s?bin\//;

const createNestedInvocation = (invocation: Invocation, words: readonly Word[]): Invocation => ({
  ...invocation,
  words,
  depth: (invocation.depth ?? 0) + 1,
});

function assessPackage(runner: Program, invocation: Invocation, name: string): Assessment {
  const innerAssessment = { ...assessInvocation(invocation), isReadOnly: false };
  if (findProgramByPath(name) ?? innerAssessment.script) return innerAssessment;
  const grade =
    !runner.prefersLocal || PACKAGE_WITH_SOURCE.test(name)
      ? createMediumGrade(`downloads and runs ${quoteText(name)}`, 'install')
      : createMediumGrade(`runs the package ${quoteText(name)}, and downloads it if it is not installed`);
  return { ...grade, words: invocation.words };
}

function assessModule(invocation: Invocation, name: string): Assessment {
  const knownProgram = getProgramIndex(PYTHON_MODULES).get(name) ?? findProgramByName(name);
  // A file in the working directory can shadow any module.
  if (knownProgram) return { ...assessProgram(knownProgram, dropWords(invocation, 1)), isReadOnly: false };
  return { ...getProgramGrade(UNKNOWN_PROGRAM, invocation), script: `${name.replaceAll('.', '/')}.py` };
}

function assessScriptOperand(interpreter: Program, invocation: Invocation, script: Word): Assessment {
  const { value } = script;
  if (isStdinPath(value)) return EXECUTES_STDIN;
  if (REMOTE_SCRIPT.test(value)) return createInstallGrade('runs code that it downloads or generates');
  if (interpreter.configFiles && !SCRIPT_NAME.test(value)) return { ...assessScriptFile(script), task: value };
  const launcher = SCRIPT_NAME.test(value) ? findProgramByPath(value) : undefined;
  return launcher ? { ...assessProgram(launcher, dropWords(invocation, 1)), script: value } : assessScriptFile(script);
}

function assessInnerCommand(wrapper: Program, invocation: Invocation): Assessment {
  // More options may follow the skipped operands, as in `flock file -c code`.
  if (wrapper.skippedOperandCount) {
    return assessArguments({ ...wrapper, skippedOperandCount: 0 }, dropWords(invocation, wrapper.skippedOperandCount));
  }
  const openPrefix = invocation.openPrefix ?? (wrapper.addsArguments ? '' : undefined);
  return assessInvocation({ ...invocation, openPrefix }, wrapper.configFiles !== undefined);
}

function assessWrapper(wrapper: Program, invocation: Invocation, options: readonly Word[]): Assessment {
  const { words, ...innerAssessment } = assessInnerCommand(wrapper, invocation);
  const wrapperArguments = [...options, ...invocation.words.slice(0, wrapper.skippedOperandCount ?? 0)];
  const isReadOnly = innerAssessment.isReadOnly === true && wrapper.isTransparentWrapper?.(wrapperArguments) === true;
  // In `pnpm lint`, the package manager decides whether `lint` is a script or a program.
  return { ...innerAssessment, isReadOnly, ...(words && !wrapper.configFiles && { words }) };
}

/** `invocation` starts at `operand`, the program's first operand. */
function assessOperand(program: Program, invocation: Invocation, operand: Word, options: readonly Word[]): Assessment {
  if (program.defaultSubcommand) {
    return assessProgram(program.defaultSubcommand, dropWords(invocation, program.defaultSubcommand.operand ? 0 : 1));
  }
  switch (program.operand) {
    case 'command':
      return assessWrapper(program, invocation, options);
    case 'package':
      return assessPackage(program, invocation, operand.value);
    case 'module':
      return assessModule(invocation, operand.value);
    case 'script':
      return assessScriptOperand(program, invocation, operand);
    case 'file':
      return isStdinPath(operand.value)
        ? getProgramGrade(program, invocation)
        : createLowGrade('checks or tests one file');
    case 'task':
      // Only package managers pass further arguments to the task. Other runners treat them as more tasks.
      if (program.configFiles?.includes('package.json')) return { ...PROJECT_SCRIPT, task: operand.value };
      return invocation.openPrefix === undefined
        ? PROJECT_SCRIPT
        : createMediumGrade("can run any of the project's tasks");
    case 'resource':
      return assessCloudCommand(program, invocation);
    default:
      // Such a program is critical only while its subcommand is unconstrained, and here the subcommand is fixed.
      return getProgramGrade(
        program.subcommands && program.risk === 'critical' && !program.fixedArgumentGrade ? UNKNOWN_PROGRAM : program,
        invocation,
      );
  }
}

/** Assesses a command that ends, or reaches a wildcard, before any operand. */
function assessWithoutOperand(program: Program, invocation: Invocation): Assessment {
  const { openPrefix, words } = invocation;
  if (openPrefix !== undefined) {
    return program.operand === 'resource'
      ? assessCloudCommand(program, { ...invocation, words: [] })
      : assessOperandPrefix(program, openPrefix);
  }
  if (program.noArgumentGrade) return pickGrade(program.noArgumentGrade);
  if (program.operand === 'script') return { ...EXECUTES_STDIN, reason: `${program.reason} that is piped to it` };
  const isDangerous =
    program.effect === 'destroy' || program.effect === 'publish' || program.fixedArgumentGrade !== undefined;
  const onlyShowsHelp = words.length === 0 && program.subcommands && !isDangerous;
  return onlyShowsHelp ? FIXED_COMMAND : getProgramGrade(program, invocation);
}

function assessSubcommand(subcommand: Program, name: string, invocation: Invocation): Assessment {
  const isScriptAlias = subcommand.configFiles === 'package.json' && !subcommand.operand;
  return { ...(isScriptAlias && { task: name === 't' ? 'test' : name }), ...assessProgram(subcommand, invocation) };
}

function assessArguments(program: Program, invocation: Invocation): Assessment {
  if (program.operand === 'input') return EXECUTES_STDIN;
  if (program.operand === 'code' || program.operand === 'shell') return assessInlineCode(program, invocation);
  const { options, next, remainingWords } = scanArguments(program, invocation.words);
  const remainder = createNestedInvocation(invocation, remainingWords);
  let result: Assessment;
  if (next.kind === 'subcommand') result = assessSubcommand(next.program, next.name, remainder);
  else if (next.kind === 'operand') result = assessOperand(program, remainder, next.word, options);
  else if (next.kind === 'value' && invocation.openPrefix !== undefined) result = getMaximumGrade(program);
  else result = assessWithoutOperand(program, invocation);

  if (result.isReadOnly && !program.isTransparentWrapper) {
    result = { ...result, isReadOnly: hasOnlySafeOptions(options, remainingWords, invocation.openPrefix) };
  }
  // The arguments after an interpreter's script belong to the script.
  const loaded = program.codeFileOptions
    ? listLoadedFiles(program, program.operand === 'script' ? options : invocation.words)
    : [];
  if (loaded.some(({ value }) => isStdinPath(value))) return EXECUTES_STDIN;
  if (loaded.length === 0) return result;
  // An interpreter treats any other name as an installed module.
  const isFile = ({ value }: Word): boolean =>
    program.operand !== 'script' || SCRIPT_NAME.test(value) || value.startsWith('./');
  return { ...result, loadedFiles: loaded.filter(isFile), isReadOnly: false };
}

function matchesReadOnlyArguments({ readOnly, subcommands }: Program, { words, openPrefix }: Invocation): boolean {
  if (typeof readOnly !== 'function' || openPrefix !== undefined) return false;
  return readOnly(words) && (!subcommands || hasOnlySafeOptions([], words, openPrefix));
}

function isDryRun(program: Program, { words, openPrefix, depth }: Invocation, { effect }: Grade): boolean {
  if (openPrefix !== undefined || !depth || program.operand || (effect !== 'publish' && effect !== 'destroy')) {
    return false;
  }
  return words.findLast(({ value }) => value.includes('dry-run'))?.value === '--dry-run';
}

/** Lists the grades of the `escalations` that the arguments match. */
function listEscalationGrades({ escalations = [] }: Program, { words, openPrefix, trailingText }: Invocation): Grade[] {
  if (escalations.length === 0) return [];
  const commandLine = [...words.map(({ value }) => value), openPrefix, trailingText].join(' ').trim();
  return escalations
    .filter(([pattern]) => pattern.test(commandLine))
    .map(([, grade]) =>
      openPrefix === undefined && grade.effect === 'code'
        ? (grade.fixedArgumentGrade ?? RUNS_INLINE_CODE)
        : pickGrade(grade),
    );
}

function assessProgram(program: Program, invocation: Invocation): Assessment {
  if ((invocation.depth ?? 0) > MAX_WRAPPER_DEPTH) return ANY_COMMAND;
  const escalationGrades = listEscalationGrades(program, invocation);
  if (program.readOnly === true ? escalationGrades.length === 0 : matchesReadOnlyArguments(program, invocation)) {
    return READ_ONLY_ASSESSMENT;
  }
  const result = {
    ...(program.configFiles && { configFiles: program.configFiles }),
    ...assessArguments(program, invocation),
  };
  if (isDryRun(program, invocation, result)) return createLowGrade('only shows what it would do');
  if (escalationGrades.length === 0 && !program.minimumGrade) return result;
  const [firstGrade = result, ...otherGrades] = [
    ...escalationGrades,
    result,
    ...(program.minimumGrade ? [program.minimumGrade] : []),
  ];
  return { ...result, ...pickGrade(getHighestRisk<Grade>(firstGrade, otherGrades)), isReadOnly: false };
}

function assessNamedProgram(name: Word, remainder: Invocation, treatsUnknownAsScript: boolean): Assessment {
  const program = findProgramByPath(name.value);
  const isPath = name.value.includes('/') && !name.value.startsWith('@');
  if (!program) {
    if (isPath || name.dynamic || SCRIPT_NAME.test(name.value)) return assessScriptFile(name);
    return treatsUnknownAsScript
      ? { ...PROJECT_SCRIPT, task: name.value }
      : getProgramGrade(UNKNOWN_PROGRAM, remainder);
  }
  const result = isVersionOrHelpRequest(program, remainder)
    ? { ...READ_ONLY_ASSESSMENT, reason: 'prints its version or help' }
    : assessProgram(program, remainder);
  const isInstalled = isExactProgramName(name.value.replace(SYSTEM_BIN_DIRECTORY, '')) && !SCRIPT_NAME.test(name.value);
  return { ...(isPath && { script: name.value }), ...result, isReadOnly: isInstalled && result.isReadOnly === true };
}

/** With `treatsUnknownAsScript`, an unknown program name is a project script, as after `pnpm`. */
export function assessInvocation(invocation: Invocation, treatsUnknownAsScript = false): Assessment {
  const { words, openPrefix } = invocation;
  // Assignments, and the tool versions of `mise exec node@22 -- …`, precede the program.
  const programIndex = words.findIndex(
    ({ value }, index) =>
      !ASSIGNMENT.test(value) && value !== '--' && !(TOOL_VERSION.test(value) && words[index + 1]?.value === '--'),
  );
  const name = words[programIndex];
  if (!name) return openPrefix === undefined ? FIXED_COMMAND : assessProgramPrefix(openPrefix);

  const result = {
    words: words.slice(programIndex),
    ...assessNamedProgram(name, dropWords(invocation, programIndex + 1), treatsUnknownAsScript),
  };
  const assignments = words.slice(0, programIndex).map(({ value }) => value);
  if (assignments.every(isSafeCommandAssignment)) return result;
  if (assignments.some(isStdinLoadingAssignment)) return { ...result, ...EXECUTES_STDIN, isReadOnly: false };
  const grade = assignments.some(isCodeLoadingAssignment) ? getHighestRisk<Grade>(result, [LOADS_OTHER_CODE]) : result;
  return { ...result, ...grade, isReadOnly: false };
}
