// Predicts the files that the check will read, so that the first query can prefetch them. A wrong prediction does not
// affect the result.
import { isLockPath } from '../../artifacts/sources/lock-paths.ts';
import { isWithinDirectory } from '../../core/text/paths.ts';
import { compilePatterns } from '../../hosts/discovery/patterns.ts';
import { HOSTS } from '../../hosts/registry.ts';
import { hasMediaExtension } from '../../parsers/file-types.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import { isAttributesFile } from '../../snapshot/checkout.ts';
import type { BlobRef } from './blobs.ts';
import type { GitTreeEntry } from './git-tree.ts';

const SKILL_OR_MEMORY = /(?:^|\/)(?:SKILL|CLAUDE|AGENTS)(?:\.local)?\.md$/i;
const COMMAND_AGENT_OR_RULE = /(?:^|\/)(?:commands|agents|\.(?:claude|agents)\/rules)\/.*\.md$/;
const SETTINGS_OR_CONFIG = /\.claude\/settings[^/]*\.json$|\.(?:mcp|lsp)\.json$|skillvet\.ya?ml$/;
const PLUGIN_COMPONENT = /(?:^|\/)(?:plugin|marketplace|hooks|monitors)\.json$/;
const TASK_FILE = /(?:^|\/)(?:package\.json|\.npmrc|pnpm-workspace\.yaml|bunfig\.toml|Makefile|\.?[jJ]ustfile)$/;
/** Matches at most two directories deep, which excludes most `hooks/` directories of application code. */
const HOOK_FILE = /^(?:[^/]+\/){0,2}hooks\/[^/]+$|\.claude\/hooks\//;
const SCRIPT_DIRECTORY = /(?:^|\/)(?:\.(?:claude|codex|gemini|cursor|opencode)|\.github\/hooks|scripts|tools|bin)\//;

const OTHER_HOST_FILE = compilePatterns(
  Object.values(HOSTS).flatMap(({ files }) => files.flatMap((spec) => ('format' in spec ? [] : spec.patterns))),
);

const ARTIFACT_PATTERNS = [
  OTHER_HOST_FILE,
  SKILL_OR_MEMORY,
  COMMAND_AGENT_OR_RULE,
  SETTINGS_OR_CONFIG,
  PLUGIN_COMPONENT,
];

/**
 * Returns blobs in descending priority. `changedDirectories` are the ancestor directories of the known changed files.
 */
export function listPrefetchCandidates(
  revisions: readonly ReadonlyMap<string, GitTreeEntry>[],
  changedDirectories: ReadonlySet<string>,
): BlobRef[] {
  const isSkillDirectory = (directory: string): boolean =>
    revisions.some((entries) => entries.has(`${directory}/SKILL.md`));
  const changedSkills = [...changedDirectories].filter(isSkillDirectory);
  const predicates: ((path: string, entry: GitTreeEntry) => boolean)[] = [
    (path, { kind }) => kind === 'symlink' || isAttributesFile(path),
    (path) => isLockPath(path) || ARTIFACT_PATTERNS.some((pattern) => pattern.test(path)),
    (path) => !hasMediaExtension(path) && changedSkills.some((directory) => isWithinDirectory(path, directory)),
    (path) => TASK_FILE.test(path) || HOOK_FILE.test(path),
    (path) => SCRIPT_DIRECTORY.test(path) && SCRIPT_NAME.test(path),
  ];

  const blobsByPriority = predicates.map((): BlobRef[] => []);
  for (const entries of revisions) {
    for (const [path, entry] of entries) {
      blobsByPriority[predicates.findIndex((predicate) => predicate(path, entry))]?.push({
        id: entry.id,
        size: entry.size ?? 0,
        path,
      });
    }
  }
  return blobsByPriority.flat();
}
