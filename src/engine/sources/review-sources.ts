// Reviews the sources of vendored skills, plugins and marketplaces. A lock file is no reviewed file, and a change to it
// alone affects no skill, so this stage follows the review of the files.
import { listDeclaredSources } from '../../artifacts/sources/declarations.ts';
import type { LockFile } from '../../artifacts/sources/locks.ts';
import type { Source } from '../../artifacts/sources/source.ts';
import type { Config } from '../../config/config.ts';
import { removeDuplicatesBy } from '../../core/collections.ts';
import { consumeBudget } from '../../core/session-state.ts';
import { getDirname } from '../../core/text/paths.ts';
import type { ReviewedFile, Revision } from '../../hosts/revision.ts';
import type { Diagnostic } from '../../rules/diagnostic.ts';
import { unreviewableContent } from '../../rules/permissions/unreviewable-content.ts';
import type { Rule, SourceChange } from '../../rules/rule.ts';
import { listLockErrors } from '../../rules/sources/diagnostics.ts';
import { SOURCE_RULES } from '../../rules/sources/index.ts';
import { type LocatedDiagnostic, locateDiagnostic } from '../lint/located-diagnostic.ts';
import type { LoadedFiles } from '../load-repository.ts';
import type { Review } from '../report/build.ts';
import { addSourceReports } from '../report/sources.ts';
import { isEntryChanged, pairSources } from './pairing.ts';

export interface SourceOptions {
  config: Config;
  /** Without a base, skips the hashes, which only the report's `source` fields need. */
  onlyFindings?: boolean | undefined;
}

const loadLockModules = () =>
  Promise.all([import('../../artifacts/sources/locks.ts'), import('../../artifacts/sources/integrity.ts')]);

function getContentId({ tree }: Revision, path: string): string | undefined {
  return tree.findObjectId(tree.resolveFile(path) ?? path);
}

const isPathChanged = ({ head, revisions }: LoadedFiles, path: string): boolean =>
  !revisions || getContentId(head, path) !== getContentId(revisions.mergeBase, path);

/** Returns the lock files of the head and the merge base, or none if neither they nor a skill can have changed. */
async function readRelevantLocks(files: LoadedFiles, review: Review): Promise<LockFile[][]> {
  const { head, revisions, lockPaths } = files;
  const isRelevant = (path: string): boolean => review.skills.length > 0 || isPathChanged(files, path);
  if (!lockPaths.some(isRelevant)) return [];
  const [{ readLockFiles }] = await loadLockModules();
  return Promise.all(
    (revisions ? [head, revisions.mergeBase] : [head]).map((revision) => readLockFiles(revision, lockPaths)),
  );
}

async function verifyChanges(changes: readonly SourceChange[], { head, revisions }: LoadedFiles): Promise<void> {
  if (!changes.some((change) => change.head?.integrity ?? change.base?.integrity)) return;
  const [, { verifySources }] = await loadLockModules();
  const listSources = (side: 'base' | 'head'): Source[] => changes.flatMap((change) => change[side] ?? []);
  await Promise.all([
    verifySources(listSources('head'), head.tree),
    revisions && verifySources(listSources('base'), revisions.mergeBase.tree),
  ]);
}

function lintSourceChange(change: SourceChange, config: Config): LocatedDiagnostic[] {
  const { head, headSkill } = change;
  const owner = head?.skill?.file ?? head?.declaringFile ?? headSkill ?? null;
  const locateAll = (rule: Rule, diagnostics: Iterable<Diagnostic> = [], isNew = true): LocatedDiagnostic[] =>
    Array.from(diagnostics, (diagnostic) => ({ ...locateDiagnostic({ rule, diagnostic }, owner), isNew }));
  return SOURCE_RULES.flatMap((rule) => [
    ...locateAll(rule, head && rule.check?.(head, config), isEntryChanged(change)),
    ...locateAll(rule, rule.checkChange?.(change)),
  ]);
}

/** Returns `review` with the findings and reports of the sources that `files` declare. */
export async function reviewSources(review: Review, files: LoadedFiles, options: SourceOptions): Promise<Review> {
  const { head, revisions, pairs, isPathIncluded } = files;
  const [headLocks = [], baseLocks = []] = await readRelevantLocks(files, review);
  const isReviewed = (file: ReviewedFile | undefined): boolean => file !== undefined && review.inputs.has(file.path);

  // A change to a pin alters no capability, so such a file is edited without being reported.
  const declaringPairs = pairs.filter(
    (pair) => isReviewed(pair.head) || (revisions && pair.head && isPathChanged(files, pair.head.path)),
  );
  const listSources = (locks: LockFile[], side: 'base' | 'head', revision: Revision): Source[] => [
    ...locks.flatMap(({ sources }) => sources),
    ...declaringPairs.flatMap(({ [side]: file }) => (file ? listDeclaredSources(file, revision) : [])),
  ];
  const invalidLocks = headLocks.filter(({ error }) => error);
  const comparableLocks = baseLocks.filter(({ path }) => !invalidLocks.some((lock) => lock.path === path));
  const headSources = listSources(headLocks, 'head', head);
  const baseSources = revisions ? listSources(comparableLocks, 'base', revisions.mergeBase) : [];
  if (headSources.length + baseSources.length + invalidLocks.length === 0) return review;

  const headFiles = new Map(pairs.map((pair) => [pair.base, pair.head]));
  const changes = pairSources(baseSources, headSources, (file) => headFiles.get(file)).filter((change) => {
    const source = change.head ?? change.base;
    if (isReviewed(change.head?.skill?.file ?? change.headSkill)) return true;
    return source && isEntryChanged(change) && (source.declaringFile ?? isPathIncluded(source.sourceFile.path));
  });
  if (revisions) await verifyChanges(changes, files);
  else if (!options.onlyFindings) {
    await verifyChanges(
      changes.filter(({ head }) => isReviewed(head?.skill?.file)),
      files,
    );
  }

  const findings = [
    ...invalidLocks
      .filter(({ path }) => isPathIncluded(path))
      .flatMap((lock) =>
        listLockErrors(lock).map((diagnostic) => ({
          ...locateDiagnostic({ rule: unreviewableContent, diagnostic }, null),
          isNew: isPathChanged(files, lock.path),
        })),
      ),
    // A manifest and its lock file, or two copies of a skill, have the same diagnostic.
    ...removeDuplicatesBy(
      changes.flatMap((change) => lintSourceChange(change, options.config)).sort((a, b) => +b.isNew - +a.isNew),
      ({ rule, path, diagnostic }) => `${rule.id} ${getDirname(path)} ${diagnostic.subject}`,
    ),
  ];
  consumeBudget('findings', findings.length);
  return { ...addSourceReports(review, changes), findings: [...review.findings, ...findings] };
}
