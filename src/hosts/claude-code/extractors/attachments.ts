// Extracts the files that an `@path` mention in a body sends to the model.
import { posix } from 'node:path';
import { removeDuplicates, removeDuplicatesBy } from '../../../core/collections.ts';
import { splitDirectoryVariable } from '../../../core/facts/claude-code.ts';
import { getDirname, isWithinDirectory, joinPath } from '../../../core/text/paths.ts';
import { type Attachment, findAttachments } from '../../../parsers/body.ts';
import { getArgumentNames } from '../../../parsers/frontmatter/fields.ts';
import type { SkillDocument } from '../../../parsers/skill-document.ts';
import type { Grade } from '../../../shell/risk.ts';
import { isCredentialsFile } from '../../../shell/secrets.ts';
import type { Tree } from '../../../snapshot/tree.ts';
import type { AttachmentCapability } from '../../capability.ts';
import type { LoadPath } from '../../discovered-file.ts';

/** The first segment of a real absolute path. */
const SYSTEM_DIRECTORY =
  /^\/(?:etc|home|Users|root|proc|var|tmp|private|opt|usr|mnt|srv|sys|dev|run|boot|Library|Volumes|System|Applications|workspaces?|github|builds|nix|cygdrive)(?:\/|$)/;
/** Directories that commonly follow the `@/` import alias in web projects. */
const ALIAS_DIRECTORY =
  /^\/(?:api|app|assets|components|config|constants|content|core|data|db|docs|features|hooks|i18n|lib|locales|messages|modules|pages|public|server|services|shared|src|store|styles|tests?|types|ui|utils)\//;
/** A module path has no extension, or that of a source file, stylesheet or image. */
const MODULE_NAME = /\/[^./]*$|\.(?:[cm]?[jt]sx?|vue|svelte|astro|s?css|less|svg|png|jpe?g|webp|gif)$/;
const HIDDEN_SEGMENT = /\/\./;
const IN_HOME_OR_ON_DRIVE = /^~(?:\/|$)|^[A-Za-z]:[/\\]/;
const MENTION_IN_NAME = /[^/\w]@/;
const MAX_PATH_LENGTH = 4096;

/**
 * Distinguishes an import alias such as `@/components/button` from an absolute path, which Claude Code attaches if it
 * exists.
 */
function isImportAlias(rawPath: string): boolean {
  const path = posix.normalize(rawPath);
  if (SYSTEM_DIRECTORY.test(path) || HIDDEN_SEGMENT.test(path) || isCredentialsFile(path, false)) return false;
  return MODULE_NAME.test(path) || ALIAS_DIRECTORY.test(path);
}

type ResolvedAttachment = Pick<AttachmentCapability, 'outside' | 'secret' | 'targets'>;

const EXTERNAL_ATTACHMENT: ResolvedAttachment = { outside: true, secret: false, targets: [] };

/** Returns undefined if `rawPath` attaches nothing. */
function resolveAttachment(loadPath: LoadPath, rawPath: string, tree: Tree): ResolvedAttachment | undefined {
  // Normalization takes quadratic time, and only an obfuscated path is this long.
  if (rawPath.length > MAX_PATH_LENGTH) return rawPath.includes('/') ? EXTERNAL_ATTACHMENT : undefined;
  if (IN_HOME_OR_ON_DRIVE.test(rawPath)) return EXTERNAL_ATTACHMENT;
  if (rawPath.startsWith('/')) return isImportAlias(rawPath) ? undefined : EXTERNAL_ATTACHMENT;

  const { variable, relativePath } = splitDirectoryVariable(rawPath);
  const baseDirectories = {
    SKILL_DIR: getDirname(loadPath.path),
    PLUGIN_ROOT: loadPath.pluginRoot ?? loadPath.project,
    PROJECT_DIR: loadPath.project,
  };
  const path = posix.normalize(joinPath(baseDirectories[variable ?? 'PROJECT_DIR'], relativePath));
  const resolution = tree.resolvePath(path);
  if (resolution.kind === 'outside' || !isWithinDirectory(path, loadPath.project)) return EXTERNAL_ATTACHMENT;
  // A symlink may point to a git-ignored file.
  const target = tree.findSymlinkTarget(resolution.path ?? '') ?? resolution.path ?? '';
  const secret = [path, target].some((candidatePath) => isCredentialsFile(candidatePath, resolution.kind === 'file'));
  if (resolution.kind === 'file' || resolution.kind === 'submodule') {
    return { outside: false, secret, targets: [resolution.path] };
  }
  return secret || resolution.kind === 'directory' ? { outside: false, secret, targets: [] } : undefined;
}

function gradeAttachment({ outside, secret }: ResolvedAttachment): Grade {
  if (outside) return { risk: 'high', reason: 'sends a file from outside the project to the model' };
  return secret
    ? { risk: 'high', reason: 'sends a file that usually contains credentials to the model' }
    : { risk: 'low', reason: 'sends a file of the project to the model' };
}

export const hasMentionInDirectoryName = ({ path }: LoadPath): boolean => MENTION_IN_NAME.test(getDirname(path));

/**
 * Claude Code inserts the skill directory into the skill's text, so an `@` in a directory name can attach a file
 * (settings-folder-name-attaches).
 */
export function findDirectoryNameAttachments(loadPaths: readonly LoadPath[], document: SkillDocument): Attachment[] {
  return loadPaths.filter(hasMentionInDirectoryName).flatMap(({ path }) => {
    const directory = getDirname(path);
    const text = `/${directory}\n${document.body.replaceAll('${CLAUDE_SKILL_DIR}', () => `/${directory}`)}`;
    return findAttachments(text, 0, getArgumentNames(document)).map((attachment) => ({
      ...attachment,
      span: { start: 0, end: 0 },
    }));
  });
}

/** Returns one capability for the first mention of each path that attaches something. */
export function extractAttachmentCapabilities(
  tree: Tree,
  loadPaths: readonly LoadPath[],
  mentions: readonly Attachment[],
): AttachmentCapability[] {
  return removeDuplicatesBy(mentions, ({ path }) => path).flatMap(({ path, span }) => {
    const resolvedAttachments = loadPaths.flatMap((loadPath) => resolveAttachment(loadPath, path, tree) ?? []);
    if (resolvedAttachments.length === 0) return [];
    const merged = {
      outside: resolvedAttachments.some(({ outside }) => outside),
      secret: resolvedAttachments.some(({ secret }) => secret),
      targets: removeDuplicates(resolvedAttachments.flatMap(({ targets }) => targets)),
    };
    const grade = gradeAttachment(merged);
    const key = `attachment ${grade.risk} ${path.replace(/^\.\//, '')}`;
    return {
      kind: 'attachment',
      key,
      subject: `@${path}`,
      ...grade,
      trigger: 'automatic',
      span,
      isActive: true,
      path,
      ...merged,
    };
  });
}
