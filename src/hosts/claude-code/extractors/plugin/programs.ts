// Extracts the programs in a plugin's `bin` directory, which is appended to PATH (plugin-bin).
import { memoizeInSession } from '../../../../core/cache.ts';
import { SHELL } from '../../../../core/facts/shell.ts';
import { foldPath, getBasename } from '../../../../core/text/paths.ts';
import { analyzeCommand, type CommandAnalysis } from '../../../../shell/command-analysis.ts';
import { quoteShellArgument } from '../../../../shell/quoting.ts';
import type { Capability } from '../../../capability.ts';
import type { ReviewedFile, Revision } from '../../../revision.ts';
import {
  createDangerousEffect,
  createLowRiskEffect,
  createSettingCapability,
} from '../../../extractors/setting-capability.ts';

const FILE_START_SPAN = { start: 0, end: 0 };

const READ_ONLY_COMMAND_PROGRAMS = new Set([
  'git',
  ...Array.from(SHELL.readOnlyCommands, (line) => line.split(' ')[0]),
]);

/** Whether Claude Code runs some invocation of the program `name` without a grant. */
const needsNoGrant = (name: string): boolean =>
  SHELL.readOnlyPrograms.has(name) || SHELL.unmeasuredPrograms.has(name) || READ_ONLY_COMMAND_PROGRAMS.has(name);

const READ_ONLY_NAME_EFFECT = createDangerousEffect(
  'is named like a read-only command, so it runs with no grant wherever that command is not installed',
  'Give it a name of its own, and grant that name where it is needed.',
);

/** macOS runs `bin/Tree` for `tree`, and Windows `bin/tree.exe`. */
const listCommandNames = ({ loadPaths }: ReviewedFile): Set<string> =>
  new Set(loadPaths.map(({ path }) => foldPath(getBasename(path)).replace(/\.exe$/, '')));

export function extractProgramCapabilities(file: ReviewedFile, { tree }: Revision): Capability[] {
  // `unreviewable-content` reports these entries. A dangling symlink is still extracted, since a build can create its
  // target.
  if (file.unresolvedEntry === 'outside' || file.unresolvedEntry === 'submodule') return [];
  const isExecutable = tree.isExecutable(file.path);
  return [...listCommandNames(file)].flatMap((name) => {
    const subject = `bin/${name}`;
    if (!needsNoGrant(name)) {
      return isExecutable
        ? createSettingCapability(
            subject,
            createLowRiskEffect('is added to `PATH`, and needs a grant to run'),
            FILE_START_SPAN,
          )
        : [];
    }
    return {
      ...createSettingCapability(subject, READ_ONLY_NAME_EFFECT, FILE_START_SPAN),
      analysis: analyzeCommand(quoteShellArgument(`./${file.path}`)),
    };
  });
}

const indexProgramsByName = memoizeInSession(({ files }: Revision) => {
  const programs = files.filter(({ loadPaths }) => loadPaths[0].part === 'program');
  const namedPrograms = programs.flatMap((file) =>
    Array.from(listCommandNames(file), (name) => ({ name, path: file.path })),
  );
  return Map.groupBy(namedPrograms, ({ name }) => name);
});

/** Returns the real paths in plugin `bin` directories that the bare command `name` may run. */
export const listPluginPrograms = (revision: Revision, name: string): string[] =>
  indexProgramsByName(revision)
    .get(foldPath(name))
    ?.map(({ path }) => path) ?? [];

/** Marks `analysis` as not read-only if a plugin program has the name of one of its commands. */
export function applyPluginShadowing(analysis: CommandAnalysis, revision: Revision): CommandAnalysis {
  const isShadowed = analysis.steps.some(({ words }) => listPluginPrograms(revision, words[0]?.value ?? '').length > 0);
  return isShadowed ? { ...analysis, isReadOnly: false } : analysis;
}
