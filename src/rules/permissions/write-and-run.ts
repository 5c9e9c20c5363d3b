import { posix } from 'node:path';
import { memoize, removeDuplicatesBy } from '../../core/collections.ts';
import { joinPath } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { coversPaths, createProjectPathSet, doPathsOverlap } from '../../grants/path-set.ts';
import { type Capability, getActiveCapabilities } from '../../hosts/capability.ts';
import { UNKNOWN } from '../../shell/evaluator/values.ts';
import { createSkillWithGrants } from '../examples.ts';
import type { FileRule } from '../rule.ts';

/** Lists each file that a capability runs, whether or not the file exists. */
function listExecutedFiles(artifact: Artifact): { path: string; executor: Capability }[] {
  const { loadPath, inputs, capabilities, dependencies } = artifact;
  const usedFiles = capabilities
    .filter(({ isActive }) => isActive)
    .flatMap((executor) =>
      (executor.analysis?.configFiles ?? []).map((name) => ({ path: joinPath(loadPath.project, name), executor })),
    );
  return [
    ...getActiveCapabilities(artifact, 'script').map(({ input, origin }) => ({ path: input.path, executor: origin })),
    ...[...inputs.values(), ...(dependencies?.applicationInputs ?? [])].flatMap(({ path, referencedBy }) =>
      referencedBy ? { path: path.replaceAll(UNKNOWN, '*'), executor: referencedBy } : [],
    ),
    ...usedFiles,
  ];
}

export const writeAndRun: FileRule = {
  id: 'write-and-run',
  group: 'permissions',
  scope: 'file',
  requires: ['grants'],
  severity: 'error',
  securitySeverity: 8,
  summary: 'A skill may both edit a file and run it.',
  rationale: 'Two narrow grants then add up to running any code: Claude writes it into the file first.',
  remediation: 'Narrow the `Edit` grant to exclude the files that are run.',
  examples: () => ({
    bad: createSkillWithGrants('Edit(package.json) Bash(npm test)'),
    good: createSkillWithGrants('Edit(docs/**) Bash(npm test)'),
  }),
  *check({ artifact }) {
    const grants = getActiveCapabilities(artifact, 'grant');
    const writeGrants = grants.flatMap(({ grant: { rule, scope } }) =>
      scope.kind === 'paths' && scope.access === 'write' ? { rule, paths: scope.paths } : [],
    );
    // Redundant if the file has an unrestricted grant.
    if (writeGrants.length === 0 || grants.some(({ risk }) => risk === 'critical')) return;
    const findWriteGrant = memoize((path: string) => {
      const pathSet = createProjectPathSet(path);
      return writeGrants.find(({ paths }) => (path.endsWith('*') ? doPathsOverlap : coversPaths)(paths, pathSet));
    });

    const writableFiles = listExecutedFiles(artifact)
      .map(({ path, executor }) => ({ path: posix.relative(`/${artifact.loadPath.project}`, `/${path}`), executor }))
      // The host asks before it writes into `.claude`.
      .filter(({ path }) => !path.startsWith('.claude/') && !path.startsWith('../') && findWriteGrant(path));
    const firstFilePerExecutor = removeDuplicatesBy(writableFiles, ({ executor }) => executor);
    for (const { path, executor } of removeDuplicatesBy(firstFilePerExecutor, (file) => file.path)) {
      yield {
        subject: path,
        span: executor.span,
        message: `${quoteText(findWriteGrant(path)?.rule ?? '')} can change ${quoteText(path)} and ${quoteText(executor.subject)} runs it, so together they can run any code without asking.`,
        help: 'Narrow the edit grant to exclude that file, or remove one of the two grants so that Claude asks first.',
      };
    }
  },
};
