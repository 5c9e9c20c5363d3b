// Runs the rules on one revision, independently of any base.
import type { Config } from '../../config/config.ts';
import { LIMITS } from '../../core/limits.ts';
import { BodyIndex } from '../../parsers/body-index.ts';
import type { Diagnostic } from '../../rules/diagnostic.ts';
import { RULES } from '../../rules/index.ts';
import { INPUT_PREDICATES } from '../../rules/requirements.ts';
import type { ChangeInput, FileInput, FileRule, PolicyFile, Rule, SkillInput, SkillRule } from '../../rules/rule.ts';
import { type Artifact, getInputContents, isSkill, isSubjectToStandard } from '../../artifacts/artifact.ts';
import { deduplicateByCause } from './deduplicate.ts';
import { verifyFixes } from './fix-safety.ts';
import { type LocatedDiagnostic, locateDiagnostic, type RuleDiagnostic } from './located-diagnostic.ts';

type ArtifactRule = FileRule | SkillRule;
export type LintInput = Omit<FileInput, 'index'> & Pick<SkillInput, 'bodySize'>;

/** The rules for each category of artifact, in the order of `RULES`. */
type RuleTable = Record<'standardSkill' | 'otherSkill' | 'file' | 'stray', readonly ArtifactRule[]>;

/** Builds the dispatch table for the file and skill rules that satisfy `isIncluded`. */
export function createRuleTable(isIncluded: (rule: ArtifactRule) => boolean): RuleTable {
  const rules = RULES.filter((rule) => rule.scope === 'file' || rule.scope === 'skill').filter(isIncluded);
  const generalRules = rules.filter(({ group }) => group !== 'portability');
  return {
    standardSkill: rules,
    otherSkill: generalRules,
    file: generalRules.filter(({ scope }) => scope === 'file'),
    stray: rules.filter(({ group }) => group === 'permissions'),
  };
}

const ALL_RULES = createRuleTable(() => true);

function selectRules(table: RuleTable, artifact: Artifact): readonly ArtifactRule[] {
  if (artifact.loadPath.placement === 'stray') return table.stray;
  if (!isSkill(artifact)) return table.file;
  return isSubjectToStandard(artifact) ? table.standardSkill : table.otherSkill;
}

/** Replaces a rule's diagnostics beyond `LIMITS.findingsPerRule`. It is new whenever any input of the file changes. */
function createOverflowDiagnostic({ help }: Diagnostic, { artifact, revision }: FileInput): Diagnostic {
  const message = `There are more than ${LIMITS.findingsPerRule} of these; the rest are not listed.`;
  const content = [...getInputContents(artifact, revision.tree).values()].join();
  return { subject: 'more', content, message, help };
}

/** The inputs and the results of the rules for one artifact. */
class RuleRun {
  readonly ruleDiagnostics: RuleDiagnostic[] = [];
  readonly input: FileInput;
  private readonly skillInput: SkillInput | undefined;

  constructor({ artifact, revision, resources, secrets, hosts, bodySize, suggestionOptions }: LintInput) {
    const skill = isSkill(artifact) ? artifact : undefined;
    const index = new BodyIndex(artifact.document.text, skill?.document.bodyStart);
    this.input = { artifact, revision, resources, secrets, hosts, index, suggestionOptions };
    this.skillInput = skill && {
      skill,
      document: skill.document,
      bodySize,
      revision,
      resources,
      hosts,
      index,
      suggestionOptions,
    };
  }

  runRule(rule: ArtifactRule, config: Config): void {
    if (rule.scope === 'file') this.addDiagnostics(rule, rule.check(this.input, config));
    else if (this.skillInput) this.addDiagnostics(rule, rule.check(this.skillInput, config));
  }

  addHostDiagnostics(): void {
    const { artifact } = this.input;
    if (isSkill(artifact) || artifact.diagnostics.length === 0 || artifact.loadPath.placement === 'stray') return;
    const diagnosticsByRule = Map.groupBy(artifact.diagnostics, ({ code }): string => code);
    for (const rule of RULES) this.addDiagnostics(rule, diagnosticsByRule.get(rule.id) ?? []);
  }

  private addDiagnostics(rule: Rule, diagnostics: Iterable<Diagnostic>): void {
    let diagnosticCount = 0;
    for (const diagnostic of diagnostics) {
      if (++diagnosticCount > LIMITS.findingsPerRule) {
        this.ruleDiagnostics.push({ rule, diagnostic: createOverflowDiagnostic(diagnostic, this.input) });
        break;
      }
      this.ruleDiagnostics.push({ rule, diagnostic });
    }
  }
}

/** Applies each rule to all `runs` before the next rule, which keeps the rule's code in the processor's caches. */
function runRules(table: RuleTable, runs: readonly RuleRun[], config: Config): void {
  for (const [rules, selectedRuns] of Map.groupBy(runs, ({ input }) => selectRules(table, input.artifact))) {
    for (const rule of rules) {
      let eligibleRuns: readonly RuleRun[] = selectedRuns;
      for (const name of rule.requires ?? []) {
        eligibleRuns = eligibleRuns.filter(({ input }) => INPUT_PREDICATES[name](input));
      }
      for (const run of eligibleRuns) run.runRule(rule, config);
    }
  }
  for (const run of runs) run.addHostDiagnostics();
}

function finishRun(run: RuleRun, config: Config): LocatedDiagnostic[] {
  const { artifact, revision, suggestionOptions } = run.input;
  let { ruleDiagnostics } = run;
  if (isSkill(artifact)) {
    ruleDiagnostics = deduplicateByCause(ruleDiagnostics, config);
    if (suggestionOptions.detailed) ruleDiagnostics = verifyFixes(ruleDiagnostics, artifact, revision);
  }
  return ruleDiagnostics.map((ruleDiagnostic) =>
    locateDiagnostic(ruleDiagnostic, artifact.file, artifact.document.lines),
  );
}

/**
 * Returns the diagnostics of each of `inputs`. Disabled rules also run, since their results determine whether a skill is
 * portable.
 */
export function lintInputs(inputs: readonly LintInput[], config: Config, table = ALL_RULES): LocatedDiagnostic[][] {
  const runs = inputs.map((input) => new RuleRun(input));
  runRules(table, runs, config);
  return runs.map((run) => finishRun(run, config));
}

function runChangeRule(rule: Rule, input: ChangeInput): Iterable<Diagnostic> {
  if (rule.scope === 'change') return rule.check(input);
  return (rule.scope === 'file' ? rule.checkChange?.(input) : undefined) ?? [];
}

/** Runs the change rules. The artifact argument is the head's, or the base's for a deleted file. */
export const lintChange = (input: ChangeInput, { file, document }: Artifact): LocatedDiagnostic[] =>
  RULES.flatMap((rule) =>
    Array.from(runChangeRule(rule, input), (diagnostic) =>
      locateDiagnostic({ rule, diagnostic }, file, document.lines),
    ),
  );

export const lintPolicy = (file: PolicyFile): LocatedDiagnostic[] =>
  RULES.flatMap((rule) =>
    rule.scope === 'policy'
      ? Array.from(rule.check(file), (diagnostic) => locateDiagnostic({ rule, diagnostic }, null))
      : [],
  );
