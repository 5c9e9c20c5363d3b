// Suggestions and verified fixes are expensive, so they are computed only while the reporter will display them.
import type { Config } from '../../config/config.ts';
import { mayHaveProposal } from '../../rules/permissions/grant-proposals.ts';
import type { SuggestionOptions } from '../../rules/rule.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { toFindings } from './findings.ts';
import type { LocatedDiagnostic } from './located-diagnostic.ts';

/** A proposal requires parsing every command in the body, so a run computes proposals for at most this many skills. */
const MAX_SKILLS_WITH_PROPOSALS = 25;

/** Twice the largest size seen in real usage. Suggestions require parsing the entire Markdown body. */
const MAX_BYTES_WITH_SUGGESTIONS = 200_000;

export const NO_SUGGESTIONS: SuggestionOptions = { detailed: false, proposeGrants: false };

export class SuggestionBudget {
  private readonly config: Config;
  private remainingFindings: number;
  private remainingProposals = MAX_SKILLS_WITH_PROPOSALS;

  /** `remainingFindings` is the finding count above which the reporter truncates its output. */
  constructor(config: Config, remainingFindings = Infinity) {
    this.config = config;
    this.remainingFindings = remainingFindings;
  }

  /** Whether `recordFindings` can still change the result of `allocateSuggestions`. */
  get isCountingFindings(): boolean {
    return this.remainingFindings >= 0 && this.remainingFindings !== Infinity;
  }

  /** Returns the suggestion options for `artifact` and consumes budget. Call once per artifact, in order. */
  allocateSuggestions(artifact: Artifact): SuggestionOptions {
    if (this.remainingFindings < 0 || artifact.file.bytes.length > MAX_BYTES_WITH_SUGGESTIONS) return NO_SUGGESTIONS;
    return {
      detailed: true,
      proposeGrants: mayHaveProposal(artifact) && this.remainingProposals-- > 0,
    };
  }

  /**
   * Subtracts one file's `findings` from the budget. Each rule counts once, since a reporter may merge its findings.
   */
  recordFindings(findings: readonly LocatedDiagnostic[]): void {
    if (!this.isCountingFindings) return;
    this.remainingFindings -= new Set(toFindings(findings, this.config).findings.map(({ rule }) => rule)).size;
  }
}
