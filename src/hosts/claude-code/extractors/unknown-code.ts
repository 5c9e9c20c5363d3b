// Describes code below `.claude` at a path that skillvet does not know. A later release of Claude Code may load it.
import { removeDuplicatesBy } from '../../../core/collections.ts';
import { getBasename } from '../../../core/text/paths.ts';
import { parseWordSet } from '../../../core/text/strings.ts';
import { SCRIPT_NAME } from '../../../shell/assessment.ts';
import { addProjectFile } from '../../discovery/patterns.ts';
import { isDirectory, isFile, isSkillName, type ResolvedPath, type TreeSearch } from '../../discovery/search.ts';
import { createSettingCapability, type SettingEffect } from '../../extractors/setting-capability.ts';
import type { FileSpec } from '../../host.ts';
import { listSessionDocuments } from './session-documents.ts';

/** Directories that other specs cover, and conventional ones whose files run only if a command names them. */
const KNOWN_DIRECTORIES = parseWordSet(`
  agents commands rules skills workflows worktrees
  bin helpers hooks lib scripts test tests tools utils node_modules .venv`);

const UNKNOWN_CODE_EFFECT: SettingEffect = {
  risk: 'none',
  reason: 'has code that Claude Code is not known to load, so it is reviewed only if a command runs it',
  alert: { level: 'ignored', help: "Check the host's documentation for this path, or move it to `.claude/scripts`." },
};

/** Omits symlinks, and the content of a skill or plugin, which has its own review. */
function listUnknownFiles(search: TreeSearch, directory: ResolvedPath): ResolvedPath[] {
  if (search.pluginRoots.has(directory.path) || search.listEntryNames(directory).some(isSkillName)) return [];
  return search
    .listChildren(directory)
    .filter(
      ({ path }) => !KNOWN_DIRECTORIES.has(getBasename(path)) && search.tree.findSymlinkTarget(path) === undefined,
    )
    .flatMap((child) => (isDirectory(child) ? listUnknownFiles(search, child) : isFile(child) ? child : []));
}

/** The execute bit counts only without an extension, since some file systems set it on every file. */
const isCode = ({ tree }: TreeSearch, { path, resolution }: ResolvedPath): boolean =>
  SCRIPT_NAME.test(path) || (!getBasename(path).includes('.') && tree.isExecutable(resolution.path ?? path));

/** Returns `.claude/statusline.sh` for that file, and `.claude/checks` for a file at any depth in that directory. */
const getTopLevelPath = (path: string, project: string): string =>
  path
    .slice(project === '' ? 0 : project.length + 1)
    .split('/', 2)
    .join('/');

/** The first code file represents its entry of `.claude`. The capability omits its content, so edits are quiet. */
export const UNKNOWN_CODE_FILE: FileSpec = {
  kind: 'settings',
  part: 'unknown-code',
  patterns: ['.claude'],
  format: 'text',
  discover({ search }, match) {
    const codeFiles = listUnknownFiles(search, match.resolvedPath).filter((file) => isCode(search, file));
    for (const resolvedPath of removeDuplicatesBy(codeFiles, ({ path }) => getTopLevelPath(path, match.project))) {
      addProjectFile(search, UNKNOWN_CODE_FILE, { ...match, resolvedPath });
    }
  },
  extract(context) {
    const [{ path, project }] = context.file.loadPaths;
    const topLevelPath = getTopLevelPath(path, project);
    if (listSessionDocuments(context, 'settings').some(({ text }) => text.includes(topLevelPath))) return {};
    return { capabilities: [createSettingCapability(topLevelPath, UNKNOWN_CODE_EFFECT, { start: 0, end: 0 })] };
  },
};
