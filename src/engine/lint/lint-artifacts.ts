import type { Config } from '../../config/config.ts';
import { consumeBudget } from '../../core/session-state.ts';
import type { Revision } from '../../hosts/revision.ts';
import type { HostCompatibility } from '../../hosts/compatibility.ts';
import { type BodySize, EMPTY_BODY_SIZE, measureBody } from '../../parsers/body-size.ts';
import type { SuggestionOptions } from '../../rules/rule.ts';
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import { getSkillHostVerdicts } from '../../artifacts/host-verdicts.ts';
import { readResources, type Resource } from '../../artifacts/resources.ts';
import { confirmSecrets, listSecretCandidates } from '../../artifacts/secrets.ts';
import type { LocatedDiagnostic } from './located-diagnostic.ts';
import { type LintInput, lintInputs } from './run-rules.ts';
import { NO_SUGGESTIONS, type SuggestionBudget } from './suggestion-budget.ts';

interface LintResults {
  hosts: readonly HostCompatibility[];
  resources: readonly Resource[];
  bodySize: BodySize;
  suggestionOptions: SuggestionOptions;
  findings: LocatedDiagnostic[];
}

/** An artifact that `lintArtifacts` has extended with its results. */
export type LintedArtifact<A extends Artifact = Artifact> = A & LintResults;

export interface LintOptions {
  config: Config;
  suggestionBudget: SuggestionBudget;
  /** Decides whether a comparison skips `fileCount` unchanged media files, whose findings are all pre-existing. */
  shouldSkipUnchangedMedia?: ((fileCount: number) => boolean) | undefined;
}

/** The number of artifacts that pass through each stage together. A larger group keeps more data alive. */
const GROUP_SIZE = 32;

function createLintInput(
  artifact: Artifact,
  revision: Revision,
  resources: Resource[],
  suggestionOptions: SuggestionOptions,
): LintInput {
  const bodySize = isSkill(artifact) ? measureBody(artifact.document) : EMPTY_BODY_SIZE;
  const hosts = isSkill(artifact) ? getSkillHostVerdicts(artifact, resources, revision.tree) : [];
  return { artifact, revision, resources, secrets: undefined, hosts, bodySize, suggestionOptions };
}

async function lintGroup(inputs: LintInput[], { config, suggestionBudget }: LintOptions): Promise<LintedArtifact[]> {
  for (const input of inputs) {
    const secretCandidates = listSecretCandidates(input.artifact, input.resources);
    if (secretCandidates.length > 0) input.secrets = await confirmSecrets(secretCandidates);
  }
  const findingLists = lintInputs(inputs, config);
  return inputs.map(({ artifact, hosts, resources, bodySize, suggestionOptions }, index) => {
    const findings = findingLists[index] ?? [];
    consumeBudget('findings', findings.length);
    suggestionBudget.recordFindings(findings);
    return Object.assign(artifact, { hosts, resources, bodySize, suggestionOptions, findings });
  });
}

/** Reads the resources of all `requests` in one batch and runs the rules. Only the first revision gets suggestions. */
export async function lintArtifacts(
  requests: readonly (readonly [Revision, readonly Artifact[]])[],
  options: LintOptions,
  skippedPaths?: ReadonlyMap<Artifact, ReadonlySet<string>>,
): Promise<Map<Artifact, LintedArtifact>> {
  const { suggestionBudget } = options;
  const getResources = await readResources(
    requests.map(([{ tree }, artifacts]) => [tree, artifacts]),
    skippedPaths,
  );
  const lintedArtifacts = new Map<Artifact, LintedArtifact>();
  for (const [index, [revision, artifacts]] of requests.entries()) {
    for (let start = 0; start < artifacts.length;) {
      const group = artifacts.slice(start, start + (suggestionBudget.isCountingFindings ? 1 : GROUP_SIZE));
      const inputs = group.map((artifact) => {
        const suggestionOptions = index === 0 ? suggestionBudget.allocateSuggestions(artifact) : NO_SUGGESTIONS;
        return createLintInput(artifact, revision, getResources(artifact), suggestionOptions);
      });
      for (const artifact of await lintGroup(inputs, options)) lintedArtifacts.set(artifact, artifact);
      start += group.length;
    }
  }
  return lintedArtifacts;
}
