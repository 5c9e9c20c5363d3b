// Analyzes what a complete shell command line, or a command pattern, can do.
import { memoizeInSession } from '../core/cache.ts';
import type { Wildcard } from '../core/text/wildcard.ts';
import { type Assessment, pickGrade } from './assessment.ts';
import { assessInvocation } from './invocation.ts';
import { parseShell, type ShellScript, WILDCARD_PLACEHOLDER } from './parse.ts';
import { ACCESSES_SECRETS, assessCommands } from './pipelines.ts';
import { ANY_COMMAND, createLowGrade } from './programs/program.ts';
import { isReadOnlyScript } from './read-only-proof.ts';
import { type Effect, getHighestRisk, type Grade } from './risk.ts';
import { isSecretPathOutsideProject } from './secrets.ts';
import { type CommandStep, getDirectoryAfterCommand, listCommandSteps } from './steps.ts';

export interface CommandAnalysis extends Grade {
  /** Every command in the command line is known to be read-only. */
  isReadOnly: boolean;
  /** Every command that runs, at any depth. */
  steps: CommandStep[];
  /**
   * The command line, with `WILDCARD_PLACEHOLDER` for each wildcard of a pattern. Dependency resolution starts from it.
   */
  source: string;
  /** Project files that the programs execute, such as a test runner's config. */
  configFiles: string[];
  /** Set if the command line runs downloaded or inline code, destroys, publishes or uploads data. */
  dangerousGrade: Grade | undefined;
  /** The nesting exceeds the depth limit of the analysis. */
  exceedsMaxDepth: boolean;
}

const MAX_INLINE_DEPTH = 4;
const DANGEROUS_EFFECTS = new Set<Effect | undefined>(['code', 'install', 'destroy', 'publish', 'send']);
/** The assessments and steps collected from a command line. */
interface TraversalResult {
  assessments: Assessment[];
  steps: CommandStep[];
  exceedsMaxDepth: boolean;
}

function traverseScript(script: ShellScript, startDirectory: string | undefined, depth: number): TraversalResult {
  const traversal: TraversalResult = { assessments: [], steps: [], exceedsMaxDepth: script.exceedsMaxDepth };
  let directory = startDirectory;
  for (const { invocation, standaloneAssessment, contextualAssessment } of assessCommands(script)) {
    const steps = listCommandSteps({ ...standaloneAssessment, ...contextualAssessment }, invocation, directory);
    traversal.assessments.push(contextualAssessment);
    traversal.steps.push(...steps);
    if (contextualAssessment.code && contextualAssessment.isShellCode && depth < MAX_INLINE_DEPTH) {
      const nestedTraversal = traverseScript(
        parseShell(contextualAssessment.code.value),
        steps[0]?.directory,
        depth + 1,
      );
      traversal.assessments.push(...nestedTraversal.assessments);
      traversal.steps.push(...nestedTraversal.steps);
      traversal.exceedsMaxDepth ||= nestedTraversal.exceedsMaxDepth;
    } else if (contextualAssessment.isShellCode) {
      traversal.exceedsMaxDepth = true;
    }
    directory = getDirectoryAfterCommand(standaloneAssessment.words ?? [], directory);
  }
  return traversal;
}

function createCommandAnalysis(
  { assessments, steps, exceedsMaxDepth }: TraversalResult,
  source: string,
  isReadOnly: boolean,
): CommandAnalysis {
  const findHighestGrade = (candidates: Assessment[]): Grade | undefined =>
    candidates[0] && pickGrade(getHighestRisk(candidates[0], candidates));
  return {
    ...(findHighestGrade(assessments) ?? createLowGrade('runs nothing')),
    isReadOnly,
    steps,
    source,
    configFiles: assessments.flatMap(({ configFiles }) => configFiles?.split(' ') ?? []),
    dangerousGrade: findHighestGrade(assessments.filter(({ effect }) => DANGEROUS_EFFECTS.has(effect))),
    exceedsMaxDepth,
  };
}

export const ANY_COMMAND_ANALYSIS = createCommandAnalysis(
  { assessments: [ANY_COMMAND], steps: [], exceedsMaxDepth: false },
  '',
  false,
);

/** Analyzes a command line without wildcards. */
export const analyzeCommand = memoizeInSession((command: string): CommandAnalysis => {
  const script = parseShell(command);
  return createCommandAnalysis(traverseScript(script, undefined, 0), command, isReadOnlyScript(script));
});

/**
 * Analyzes the highest-risk command line that a pattern matches. Only the first command counts, because the host
 * matches each command of a compound separately.
 */
export function analyzeCommandPattern(segments: Wildcard): CommandAnalysis {
  const source = segments.map((segment) => segment.replaceAll(WILDCARD_PLACEHOLDER, '?')).join(WILDCARD_PLACEHOLDER);
  const [firstCommand] = parseShell(source).commands;
  const allWords = firstCommand ? [...firstCommand.assignments, ...firstCommand.words] : [];
  // A wildcard that was parsed as part of a redirect or comment can still match arguments.
  const wildcardIndex = allWords.findIndex(({ text }) => text.includes(WILDCARD_PLACEHOLDER));
  const words = wildcardIndex < 0 ? allWords : allWords.slice(0, wildcardIndex);
  const [openPrefix = '', ...trailingSegments] = allWords
    .slice(words.length)
    .map(({ value }) => value)
    .join(' ')
    .split(WILDCARD_PLACEHOLDER);
  const invocation = { words, openPrefix, trailingText: trailingSegments.join(' ') };
  const assessment = assessInvocation(invocation);
  const accessesSecrets = [...words.slice(1).map(({ value }) => value), openPrefix].some(isSecretPathOutsideProject);
  const assessments = accessesSecrets ? [assessment, ACCESSES_SECRETS] : [assessment];
  const steps = listCommandSteps(assessment, invocation, undefined);
  return createCommandAnalysis(
    { assessments, steps, exceedsMaxDepth: false },
    source,
    assessment.isReadOnly === true && !accessesSecrets,
  );
}
