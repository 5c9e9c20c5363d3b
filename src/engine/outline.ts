// Locates what a file declares, for lookups by cursor position. The report has only line numbers.
import { type Artifact, isSkill } from '../artifacts/artifact.ts';
import { redactCredentials } from '../core/text/credentials.ts';
import type { Capability } from '../hosts/capability.ts';
import { findManifestLocation } from '../hosts/claude-code/skill-file.ts';
import type { SkillReport } from './report/report.ts';

export type CapabilityOutline = Pick<Capability, 'subject' | 'risk' | 'reason' | 'isActive' | 'span'>;

export interface FileOutline {
  /** Without credentials. Excludes scripts, which have no declaration of their own. */
  capabilities: CapabilityOutline[];
  /** Undefined if the file is not a skill or a command file. */
  skill: SkillReport | undefined;
  /** The offset at which a skill's frontmatter ends; 0 for any other file. */
  frontmatterEnd: number;
}

const listCapabilityOutlines = (
  { capabilities, file }: Artifact,
  knownValues: readonly string[],
): CapabilityOutline[] =>
  capabilities
    .filter(({ kind, span }) => kind !== 'script' && !findManifestLocation(file, span))
    .map(({ subject, risk, reason, isActive, span }) => ({
      subject: redactCredentials(subject, knownValues),
      risk,
      reason: redactCredentials(reason, knownValues),
      isActive,
      span,
    }));

/** `artifacts` are those of one file. `knownValues` are redacted even without their context. */
export const buildFileOutline = (
  artifacts: readonly Artifact[],
  skill: SkillReport | undefined,
  knownValues: readonly string[],
): FileOutline => ({
  capabilities: artifacts.flatMap((artifact) => listCapabilityOutlines(artifact, knownValues)),
  skill,
  frontmatterEnd: artifacts.find(isSkill)?.document.frontmatter.head.length ?? 0,
});
