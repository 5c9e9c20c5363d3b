import type { JsonComponent } from '../core/facts/claude-code.ts';
import type { HostId } from '../core/facts/hosts.ts';
import type { LineIndex, Span } from '../core/text/lines.ts';
import type { PathResolution } from '../snapshot/tree.ts';

/** Whether hosts load a file, as determined by its path. */
export type Placement =
  /** The host loads the file in this repository. A skill has this placement only if Claude Code loads it. */
  | 'loaded'
  /** Only another host loads the skill, or the file loads after the plugin is installed. */
  | 'elsewhere'
  /**
   * Claude Code is expected to skip the file, such as a SKILL.md inside another skill. Only its capabilities are
   * checked.
   */
  | 'stray'
  /** The remaining values are path errors, which `misnamed-file` and `misplaced-skill` report. */
  | 'misnamed'
  | 'miscased'
  | 'too-deep'
  | 'loose'
  | 'synced';

export type SkillKind = 'skill' | 'command';
export type ArtifactKind = SkillKind | 'settings' | 'agent' | 'mcp' | 'plugin' | 'memory';

export const isSkillKind = (kind: ArtifactKind): kind is SkillKind => kind === 'skill' || kind === 'command';

/** The plugin components other than skills, commands and agents. */
export type PluginComponent = 'manifest' | 'marketplace' | 'program' | JsonComponent;

/** The declaration of one command in a plugin manifest or marketplace entry. */
export interface ManifestCommandEntry {
  manifest: { path: string; text: string; lines: LineIndex };
  /** The entry's `allowedTools`. These spans and `inline.span` refer to the manifest. */
  grants: { rule: string; span: Span }[];
  /** Set if the command is defined inline in the manifest. */
  inline?: { text: string; span: Span };
}

/** One path through which a host loads a file. */
export interface LoadPath {
  /** The path as the host sees it, with symlinks unresolved. */
  path: string;
  /** The host that reads `path`. A published skill is attributed to Claude Code. */
  host: HostId;
  kind: ArtifactKind;
  placement: Placement;
  /** The command name that the file registers. */
  name: string;
  /** The parent of the host's directory (such as `.claude`), or the plugin root. */
  project: string;
  /** The real directory that holds the skill's files. Null for a standalone file. */
  directory: string | null;
  /** The root of the containing plugin, with symlinks unresolved. */
  pluginRoot?: string | undefined;
  /** The plugin's skill name prefix, as in `plugin:`. `name` includes it only if the skill loads in this repository. */
  prefix?: string | undefined;
  /** The `part` of the file's `FileSpec`, such as a `PluginComponent`. */
  part?: string | undefined;
  entry?: ManifestCommandEntry;
  /** Only the path suggests that a host loads the file, so the content must confirm it. */
  isInferred?: boolean;
  /** `directory` is the root of a repository or plugin, so most of its files are unrelated to the skill. */
  isAtRoot?: boolean;
}

export type UnresolvedEntry = Exclude<PathResolution['kind'], 'file' | 'directory'>;

/** The reason that a file could not be read. */
export type ReadError = UnresolvedEntry | 'too-large' | 'unreadable' | 'lfs';

export interface DiscoveredFile {
  /** The real path of the file, or of the unresolved symlink or submodule that blocks access to it. */
  path: string;
  /** Sorted by load priority, highest first. */
  loadPaths: [LoadPath, ...LoadPath[]];
  unresolvedEntry: UnresolvedEntry | undefined;
}

export const isLoadedByClaudeCode = ({ host, placement }: LoadPath): boolean =>
  host === 'claude-code' && placement === 'loaded';

/** Whether the file is code that is only reported, so that a command which may run it still needs it as an input. */
export const isUnanalyzedCode = ({ loadPaths: [{ part }] }: DiscoveredFile): boolean =>
  part === 'unknown-code' || part === 'workflow';

/** Returns 2 if the file loads in this repository, 1 if it loads elsewhere, and otherwise 0. */
export const getLoadPriority = (placement: Placement): number =>
  placement === 'loaded' ? 2 : placement === 'elsewhere' ? 1 : 0;

/**
 * Returns the role in which a file is parsed. Symlinks can give one file several roles; it is reviewed once per role.
 */
export function getFileRole({
  loadPaths: [{ host, kind, name, part, entry }],
}: Pick<DiscoveredFile, 'loadPaths'>): string {
  if (entry?.inline) return `inline ${name}`;
  if (isSkillKind(kind)) return 'skill';
  return part ? `${host} ${kind} ${part}` : `${host} ${kind}`;
}

/** Returns Claude Code's load paths if the file has any, otherwise all of its load paths. */
export function listEffectiveLoadPaths({ loadPaths }: DiscoveredFile): LoadPath[] {
  const claudeLoadPaths = loadPaths.filter(({ placement }) => placement !== 'elsewhere');
  // Include a manifest that declares grants for the file, so that excluding the file cannot hide them.
  return (claudeLoadPaths.length > 0 ? claudeLoadPaths : loadPaths).flatMap((loadPath) => {
    const { entry } = loadPath;
    return entry && !entry.inline && entry.grants.length > 0
      ? [loadPath, { ...loadPath, path: entry.manifest.path }]
      : loadPath;
  });
}
