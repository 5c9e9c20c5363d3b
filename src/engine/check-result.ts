// Reviews a loaded repository and builds the result that every front end renders.
import { listKnownSecretValues } from '../artifacts/secrets.ts';
import type { Config } from '../config/config.ts';
import { maskCredentials } from '../core/text/credentials.ts';
import { getApprovedContents } from './approved-inputs.ts';
import { lintConfigFile } from './lint/config-file.ts';
import type { LocatedDiagnostic } from './lint/located-diagnostic.ts';
import { SuggestionBudget } from './lint/suggestion-budget.ts';
import type { LoadedRepository, ReportRequirements } from './load-repository.ts';
import { buildReport } from './report/build.ts';
import { redactReport } from './report/redact.ts';
import type { Report } from './report/report.ts';
import { reviewRepository } from './review.ts';

export interface CheckResult {
  report: Report;
  /** Contains credentials, so it is only for approval digests and never for output. */
  unredactedReport: Report;
  /** The effective config. */
  config: Config;
  /** False if the change affects neither a reviewed file nor the config file. */
  isRelevant: boolean;
  /** The entries of `options.paths` that match no reviewed file, changed or not. */
  unmatchedPaths: string[];
  /** Returns the head revision's text of `path`, if that file has findings. */
  getSourceText(path: string): string | undefined;
  /**
   * Returns the content identifier of each input of the reported file `owner`, by input name. An approval covers
   * exactly these.
   */
  getInputContents(owner: string): Map<string, string>;
}

/** Maps the path of each file in `findings` to its source text, where available. */
function collectSourceTexts(findings: readonly LocatedDiagnostic[]): Map<string, string | Buffer> {
  const sources = new Map<string, string | Buffer>();
  for (const { path, diagnostic, owner } of findings) {
    const source = diagnostic.sourceFile ? diagnostic.sourceFile.text : owner?.readError ? undefined : owner?.bytes;
    if (source !== undefined) sources.set(path, source);
  }
  return sources;
}

/** Reviews `repository`, or only its files at `ownerPaths`. */
export async function computeCheckResult(
  repository: LoadedRepository,
  requirements: ReportRequirements = {},
  ownerPaths?: ReadonlySet<string>,
): Promise<CheckResult> {
  const { policy, head, unmatchedPaths } = repository;
  const { config } = policy;
  const suggestionBudget = new SuggestionBudget(config, requirements.maxFindingsWithSuggestions);
  const review = await reviewRepository(repository, { ...requirements, config, suggestionBudget, ownerPaths });
  const affectsReviewedFiles =
    review.skills.length + review.files.length + review.sources.length + review.inputs.size > 0;
  const findings = [...lintConfigFile(policy, affectsReviewedFiles), ...review.findings];
  const report = buildReport(
    { ...review, findings },
    { ...repository, isFullScan: repository.isFullScan && !ownerPaths },
  );
  const sources = collectSourceTexts(findings);
  const knownValues = listKnownSecretValues();
  return {
    report: redactReport(report, knownValues, (path) => sources.get(path)?.toString()),
    unredactedReport: report,
    config,
    isRelevant:
      affectsReviewedFiles || report.scriptChanges.length > 0 || report.findings.some((finding) => finding.new),
    unmatchedPaths,
    getSourceText: (path) => (sources.has(path) ? maskCredentials(String(sources.get(path)), knownValues) : undefined),
    getInputContents: (owner) => getApprovedContents(review.inputs.get(owner) ?? [], head, repository.mergeBase),
  };
}
