import type { Position, Span } from '../../core/text/lines.ts';
import { DocumentLimits } from '../../parsers/document.ts';
import { allowsModelInvocation, allowsUserInvocation, getPathPatterns } from '../../parsers/frontmatter/fields.ts';
import { parseHeader } from '../../parsers/header.ts';
import { parseSkill, type SkillDocument } from '../../parsers/skill-document.ts';
import { listManifestGrants } from '../extractors/grants.ts';
import { isLoaded, type ReviewedFile, type Revision } from '../revision.ts';

/** Whether the model and the user can invoke a skill, given its frontmatter and the project settings. */
export interface SkillAvailability {
  /** `skillOverrides` in the project settings disables the skill. */
  isDisabled: boolean;
  /** The skill is neither listed nor invocable until a file that matches `paths` is read (cost-paths). */
  isPathConditional: boolean;
  isModelInvocable: boolean;
  isUserInvocable: boolean;
}

export function getSkillAvailability(file: ReviewedFile, { settings }: Revision): SkillAvailability {
  const [{ project, name, kind }] = file.loadPaths;
  const header = parseHeader(file.bytes);
  const override = isLoaded(file) ? settings.get(project)?.overrides[name] : undefined;
  const isDisabled = override === 'off';
  const isEnabled = !file.readError && !isDisabled;
  return {
    isDisabled,
    isPathConditional: kind === 'skill' && getPathPatterns(header).length > 0,
    isModelInvocable: isEnabled && allowsModelInvocation(header) && override !== 'user-invocable-only',
    isUserInvocable: isEnabled && allowsUserInvocation(header),
  };
}

/**
 * Parses a skill or command and appends its manifest grants. Claude Code uses those instead of the file's grants
 * (plugin-both-grants); both sets are graded.
 */
export function getSkillDocument(file: ReviewedFile): SkillDocument {
  const document = parseSkill(file.bytes);
  if (file.loadPaths.every(({ entry }) => entry === undefined)) return document;
  const limits = new DocumentLimits();
  const grants = [...document.grants, ...listManifestGrants(file, limits)];
  return { ...document, grants, limitError: document.limitError ?? limits.limitError };
}

/**
 * Maps a `span` from `getSkillDocument` to its manifest location, if it is declared in a manifest. Grant spans are
 * compared by reference.
 */
export function findManifestLocation(
  { loadPaths }: ReviewedFile,
  span: Span | undefined,
): { path: string; text: string; position: Position } | undefined {
  for (const { entry } of loadPaths) {
    const declaration = entry?.grants.find((grant) => grant.span === span) ?? entry?.inline;
    if (!entry || !declaration) continue;
    const { path, text, lines } = entry.manifest;
    return { path, text, position: lines.getPosition(declaration.span.start) };
  }
  return undefined;
}
