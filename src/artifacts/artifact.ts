import { type ExtractionResult, findInputContentId, type Input } from '../hosts/capability.ts';
import { type ArtifactKind, isSkillKind, type LoadPath, type SkillKind } from '../hosts/discovered-file.ts';
import type { ProjectFile } from '../hosts/extract.ts';
import type { ReviewedFile } from '../hosts/revision.ts';
import type { SkillAvailability } from '../hosts/claude-code/skill-file.ts';
import type { SkillDocument } from '../parsers/skill-document.ts';
import type { ResolvedDependencies } from '../resolver/dependencies.ts';
import type { Tree } from '../snapshot/tree.ts';
import type { SkillDirectory } from './skill-directory.ts';

interface BaseArtifact extends ExtractionResult {
  file: ReviewedFile;
  /** The file's path after symlink resolution. */
  path: string;
  name: string;
  /** The highest-priority entry of `file.loadPaths`. */
  loadPath: LoadPath;
  /**
   * Everything that determines the artifact's behaviour: the file, its directory and its capabilities' dependencies.
   * Keyed by input name.
   */
  inputs: ReadonlyMap<string, Input>;
  /** The result of script resolution. Absent until then, and if the artifact declares no command. */
  dependencies?: ResolvedDependencies | undefined;
}

export interface SkillArtifact extends BaseArtifact {
  kind: SkillKind;
  document: SkillDocument;
  availability: SkillAvailability;
  directory: SkillDirectory;
}

export interface FileArtifact extends BaseArtifact, ProjectFile {
  kind: Exclude<ArtifactKind, SkillKind>;
}

/** A reviewed file in one revision, with its capabilities. */
export type Artifact = SkillArtifact | FileArtifact;

export const isSkill = (artifact: Artifact): artifact is SkillArtifact => isSkillKind(artifact.kind);

/** True for a successfully read SKILL.md to which the Agent Skills standard applies. */
export const isSubjectToStandard = ({ loadPath: { kind, placement }, file, document }: SkillArtifact): boolean =>
  kind === 'skill' &&
  placement !== 'loose' &&
  placement !== 'stray' &&
  !file.readError &&
  !document.frontmatterLimitError;

/** Returns the content identifier of each of `inputs` that exists in `tree`. An approval covers exactly these. */
export function getInputContents({ inputs }: Pick<Artifact, 'inputs'>, tree: Tree): Map<string, string> {
  const contents = new Map<string, string>();
  for (const [name, input] of inputs) {
    const content = findInputContentId(input, tree);
    if (content !== undefined) contents.set(name, content);
  }
  return contents;
}
