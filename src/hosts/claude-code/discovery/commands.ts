// Discovers commands. The file `a/b/x.md` is the command `a:b:x` (discovery-command-nested). A manifest declares
// commands as `commands: { name: { source or content, allowedTools } }` (plugin-inline, plugin-manifest-grants-file).
import { isRecord } from '../../../core/collections.ts';
import { getBasename, getDirname } from '../../../core/text/paths.ts';
import { splitGrants } from '../../../grants/grant.ts';
import { getJsonValue } from '../../../parsers/json/document.ts';
import type { LoadPath, ManifestCommandEntry, Placement } from '../../discovered-file.ts';
import {
  getRelativeSegments,
  isFile,
  isSkillName,
  type ResolvedPath,
  type TreeSearch,
} from '../../discovery/search.ts';
import type { PluginDeclaration } from './plugins.ts';

export interface ManifestCommand {
  name: string;
  /** The file or directory that the entry references. Undefined for an inline command. */
  source: string | undefined;
  entry: ManifestCommandEntry;
}

/**
 * Formats inline `content` as a command file. Frontmatter in `content` is kept, and its grants apply
 * (plugin-inline-frontmatter).
 */
function formatCommandFile(content: string, description: unknown): string {
  if (typeof description !== 'string' || content.trimStart().startsWith('---')) return content;
  // Three dashes would end the frontmatter early.
  return `---\ndescription: ${JSON.stringify(description).replaceAll('--', '-\\u002d')}\n---\n${content}`;
}

export function listManifestCommands({ file, document, jsonPath }: PluginDeclaration): ManifestCommand[] {
  const commands = getJsonValue(document, [...jsonPath, 'commands']);
  const manifest = { path: file.resolution.path ?? file.path, text: document.text, lines: document.lines };
  return Object.entries(isRecord(commands) ? commands : {}).flatMap(([name, fields]) => {
    if (!isRecord(fields)) return [];
    const { source, content, description, allowedTools = [] } = fields;
    const getFieldSpan = (...path: (string | number)[]) => document.getSpan([...jsonPath, 'commands', name, ...path]);
    // Each item is split into grants, as in a skill (plugin-split-grants).
    const grants = [allowedTools]
      .flat()
      .flatMap((item, index) => splitGrants(item).map((rule) => ({ rule, span: getFieldSpan('allowedTools', index) })));
    const results: ManifestCommand[] = [];
    if (typeof source === 'string') results.push({ name, source, entry: { manifest, grants } });
    if (typeof content === 'string') {
      const inline = { text: formatCommandFile(content, description), span: getFieldSpan('content') };
      results.push({ name, source: undefined, entry: { manifest, grants, inline } });
    }
    return results;
  });
}

/** The fields shared by all load paths in one command directory. */
export type CommandDirectoryOptions = Pick<LoadPath, 'host' | 'placement' | 'project' | 'pluginRoot' | 'entry'> & {
  /** Prepended to each command name, as in `plugin:`. */
  prefix?: string;
};

const isSkillEntryFile = (resolvedPath: ResolvedPath): boolean =>
  isFile(resolvedPath) && isSkillName(getBasename(resolvedPath.path));

/**
 * `a/SKILL.md` is the command `a`. The file name is case-insensitive except for its extension (plugin-commands-odd).
 */
function getCommandName(start: ResolvedPath, file: ResolvedPath): string {
  const segments = getRelativeSegments(start, file);
  const nameSegments = isSkillEntryFile(file) ? segments.slice(0, -1) : segments;
  return (nameSegments.join(':') || getBasename(start.path)).replace(/\.md$/i, '');
}

/** `start` is a directory or a single file. */
export function discoverCommands(
  search: TreeSearch,
  start: ResolvedPath,
  { prefix = '', ...common }: CommandDirectoryOptions,
): void {
  const files = search.listFilesByExtension(start, '.md');
  const skillDirectories = new Set(files.filter(isSkillEntryFile).map(({ path }) => getDirname(path)));
  const getPlacement = (file: ResolvedPath): Placement => {
    // Claude Code skips `node_modules` and the siblings of a SKILL.md (plugin-commands-odd).
    if (getRelativeSegments(start, file).includes('node_modules')) return 'stray';
    if (isFile(file) && !isSkillEntryFile(file) && skillDirectories.has(getDirname(file.path))) return 'stray';
    // The extension `.MD` is accepted only in a plugin (plugin-command-folders, plugin-commands-upper).
    const isMisnamed = isFile(file) && !file.path.endsWith('.md') && common.pluginRoot === undefined;
    return isMisnamed ? 'misnamed' : common.placement;
  };
  for (const file of files) {
    const name = prefix + getCommandName(start, file);
    const directory = isSkillEntryFile(file) ? (file.parent?.resolution.path ?? null) : null;
    search.addFile(file, { ...common, kind: 'command', placement: getPlacement(file), name, directory });
  }
}
