// Creates the file specs of the hosts other than Claude Code.
import { type HostId, SKILL_DIRECTORIES } from '../core/facts/hosts.ts';
import { getDirname } from '../core/text/paths.ts';
import type { Placement } from './discovered-file.ts';
import { addPluginFile } from './discovery/references.ts';
import type { FileSpec, LazyFileSpec } from './host.ts';

/** `nestedPlacement` applies to a SKILL.md more than one level below the skills directory. */
export const createSkillSpec = (id: HostId, nestedPlacement: Placement = 'elsewhere'): FileSpec => ({
  kind: 'skill',
  patterns: SKILL_DIRECTORIES[id],
  format: 'frontmatter',
  discover({ skills }, match) {
    const { path, resolution } = match.resolvedPath;
    // The host's directory itself is a dangling symlink, so there is nothing to load.
    if (resolution.kind === 'missing' && getDirname(path) === match.project) return;
    skills.discoverSkills({ ...match, placement: 'elsewhere', nestedPlacement });
  },
});

export const createSettingsSpec = (part: string, ...patterns: string[]): LazyFileSpec => ({
  kind: 'settings',
  part,
  patterns,
});

/** Returns the spec of a file that takes effect once a user installs the plugin. */
export const createPluginSpec = (part: string, ...patterns: string[]): LazyFileSpec => ({
  kind: 'plugin',
  part,
  patterns,
  discover({ search }, match) {
    addPluginFile(search, part, match);
  },
});

/** The paths of a plugin's components, unless its manifest declares others. */
interface DefaultPluginPaths {
  hooks: readonly string[];
  servers: readonly string[];
}

/** Returns the specs of a manifest, whose `hooks` and `mcpServers` are paths or inline values, and of their files. */
export const createPluginSpecs = (manifestPatterns: string[], defaultPaths: DefaultPluginPaths): LazyFileSpec[] => [
  {
    ...createPluginSpec('plugin-manifest', ...manifestPatterns),
    listReferences: ({ hooks, mcpServers, skills }) => [
      { part: 'plugin-hooks', paths: hooks ?? defaultPaths.hooks },
      { part: 'plugin-servers', paths: mcpServers ?? defaultPaths.servers },
      { part: 'skills', paths: skills ?? 'skills' },
    ],
  },
  createPluginSpec('plugin-hooks'),
  createPluginSpec('plugin-servers'),
];
