// Discovery matches file names. When a name is ambiguous, the content decides whether the file is reviewed.
import { getDirname, isAbsoluteOrHomePath, joinPath } from '../../core/text/paths.ts';
import { parseHeader } from '../../parsers/header.ts';
import { parseSkill } from '../../parsers/skill-document.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { LoadPath } from '../discovered-file.ts';
import { findLazyFileSpec } from '../registry.ts';
import type { ReviewedFile } from '../revision.ts';

/** The full content of a symlink that git checked out as a text file. */
const RELATIVE_PATH = /^\.\.?\/[^\n]{1,1000}\n?$/;

/** Returns the target if the file is a symlink checked out as text and its target exists in `tree`. */
export function findTextSymlinkTarget({ path, bytes }: ReviewedFile, tree: Tree): string | undefined {
  const text = bytes.toString('utf8', 0, 1024);
  if (!RELATIVE_PATH.test(text)) return undefined;
  const { kind } = tree.resolvePath(joinPath(getDirname(path), text.trim()));
  return kind === 'directory' || kind === 'file' ? text.trim() : undefined;
}

/** Whether the file would grant, run or attach anything if a host loaded it. */
function mayHaveCapabilities({ bytes, loadPaths }: ReviewedFile): boolean {
  const { grants, hooks, commands, attachments, limitError } = parseSkill(bytes);
  const hasExternalAttachment = attachments.some(({ path }) => isAbsoluteOrHomePath(path) || path.startsWith('../'));
  const hasManifestEntry = loadPaths.some(({ entry }) => entry !== undefined);
  return (
    grants.length + hooks.length + commands.length > 0 ||
    hasExternalAttachment ||
    hasManifestEntry ||
    limitError !== undefined
  );
}

/** A symlink that does not resolve within the repository, as `.env` often is, has no committed content. */
function matchesContentPattern({ loadPaths, bytes, readError }: ReviewedFile): boolean {
  const contentPattern = findLazyFileSpec(loadPaths[0])?.contentPattern;
  if (!contentPattern) return true;
  return readError ? readError !== 'missing' && readError !== 'outside' : contentPattern.test(bytes.toString());
}

function isLoadPathConfirmed(
  file: ReviewedFile,
  { kind, placement, isInferred, directory }: LoadPath,
  tree: Tree,
): boolean {
  if (placement !== 'stray' && !isInferred) return true;
  if (kind === 'plugin' || kind === 'mcp') return true;
  if (file.readError) return placement === 'stray' ? !file.unresolvedEntry : directory !== null;
  const { data } = parseHeader(file.bytes);
  if (placement !== 'stray' && 'description' in data) return true;
  if (placement === 'loose' && findTextSymlinkTarget(file, tree) !== undefined) return true;
  // Only a command file works without frontmatter on every host. A README may contain an injected command as an
  // example.
  return (kind === 'command' || Object.keys(data).length > 0) && mayHaveCapabilities(file);
}

/**
 * Returns false for unrelated files, such as a game's `skills/fire/skill.md` or a template without grants in a skill
 * directory.
 */
export const isConfirmedByContent = (file: ReviewedFile, tree: Tree): boolean =>
  matchesContentPattern(file) && file.loadPaths.some((loadPath) => isLoadPathConfirmed(file, loadPath, tree));
