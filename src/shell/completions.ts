// Grades a word that ends in a wildcard by its highest-risk completion.
import { memoizeInSession } from '../core/cache.ts';
import { getBasename, getDirname } from '../core/text/paths.ts';
import { quoteText } from '../core/text/strings.ts';
import { type Assessment, isStdinPath, pickGrade, SCRIPT_NAME, UNKNOWN_PROGRAM } from './assessment.ts';
import { getProgramIndex, PROGRAMS } from './programs/index.ts';
import { ANY_COMMAND, createLowGrade, createMediumGrade, type Program } from './programs/program.ts';
import { getHighestRisk, type Grade } from './risk.ts';
import { ASSIGNMENT } from './variables.ts';

/** Prefixes through which standard input or a URL can be passed as a script path. */
const UNBOUNDED_PATHS = ['/dev/', '/proc/', 'https://', 'http://', 'php://'];
/** `.`, `~`, a variable, or an ancestor directory of the installed programs. */
const ANY_PROGRAM_PREFIX = /^(?:[.~]\/?|\$[^/]*|\/[^/]*|\/usr\/[^/]*|\/usr\/local\/[^/]*)$/;
const PROGRAM_DIRECTORY = /(?:^\/(?:.*\/)?s?bin|env\/bin|\.bin|\.local\/bin)$/;

/** Returns the highest grade of `program` over all arguments. */
export const getMaximumGrade = memoizeInSession((program: Program): Grade => {
  const subcommands = [
    ...getProgramIndex(program.subcommands).values(),
    ...(program.defaultSubcommand ? [program.defaultSubcommand] : []),
  ];
  return pickGrade(getHighestRisk<Grade>(program, subcommands.map(getMaximumGrade)));
});

/**
 * Grades the highest-risk entry whose name starts with `prefix`. Includes `unlistedGrade`, unless `prefix` is a
 * complete name or a cmdlet's verb.
 */
function gradeRiskiestCompletion(table: ReadonlyMap<string, Program>, prefix: string, unlistedGrade: Grade): Grade {
  const [firstMatch, ...otherMatches] = [...table]
    .filter(([name]) => name.startsWith(prefix))
    .map(([name, program]) => ({ ...getMaximumGrade(program), name }));
  if (!firstMatch) return unlistedGrade;
  const { name, ...highestGrade } = getHighestRisk(firstMatch, otherMatches);
  const grade =
    name === prefix
      ? highestGrade
      : { ...highestGrade, reason: `also matches ${quoteText(name)}, which ${highestGrade.reason}` };
  return table.has(prefix) || prefix.endsWith('-') ? grade : getHighestRisk(grade, [unlistedGrade]);
}

/** The host does not let a wildcard after `prefix` traverse upward with `..`. */
function assessScriptPrefix(prefix: string): Assessment {
  const grade = SCRIPT_NAME.test(prefix)
    ? createLowGrade('runs one script')
    : createMediumGrade(`can run any file whose path starts with ${quoteText(prefix)}`);
  return { ...grade, script: `${prefix}*` };
}

export function assessProgramPrefix(prefix: string): Assessment {
  if (prefix === '' || ASSIGNMENT.test(prefix) || ANY_PROGRAM_PREFIX.test(prefix)) return ANY_COMMAND;
  if (prefix.includes('/') && !PROGRAM_DIRECTORY.test(getDirname(prefix))) return assessScriptPrefix(prefix);
  return getBasename(prefix) === ''
    ? ANY_COMMAND
    : gradeRiskiestCompletion(getProgramIndex(PROGRAMS), getBasename(prefix).toLowerCase(), UNKNOWN_PROGRAM);
}

/** Assesses `program` when its first operand or subcommand is `prefix` followed by a wildcard. */
export function assessOperandPrefix(program: Program, prefix: string): Assessment {
  const subcommands = getProgramIndex(program.subcommands);
  if (prefix === '' || prefix.startsWith('-') || program.skippedOperandCount) return getMaximumGrade(program);
  switch (program.operand) {
    case 'command':
    case 'package':
      return assessProgramPrefix(prefix);
    case 'script':
      if (isStdinPath(`${prefix}x`) || UNBOUNDED_PATHS.some((path) => path.startsWith(prefix))) {
        return getMaximumGrade(program);
      }
      return getHighestRisk<Assessment>(assessScriptPrefix(prefix), [
        gradeRiskiestCompletion(subcommands, prefix, createLowGrade('')),
      ]);
    case 'file':
      return isStdinPath(`${prefix}x`) ? getMaximumGrade(program) : createLowGrade('checks or tests files');
    case 'task':
      return createMediumGrade(`can run any of the project's scripts whose name starts with ${quoteText(prefix)}`);
    default: {
      if (!program.subcommands) return getMaximumGrade(program);
      const { defaultSubcommand } = program;
      return gradeRiskiestCompletion(
        subcommands,
        prefix,
        defaultSubcommand ? assessOperandPrefix(defaultSubcommand, prefix) : UNKNOWN_PROGRAM,
      );
    }
  }
}
