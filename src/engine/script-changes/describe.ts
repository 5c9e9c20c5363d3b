// Reads both revisions of the changed scripts, and builds the report's `scriptChanges`.
import { isUtf8 } from 'node:buffer';
import { listKnownSecretValues } from '../../artifacts/secrets.ts';
import { memoize, removeDuplicatesBy } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import { getBasename, getDirname } from '../../core/text/paths.ts';
import { compareText } from '../../core/text/strings.ts';
import { compareScripts, createSkippedComparison, getEffectRank, type ScriptCode } from '../../effects/compare.ts';
import type { ScriptComparison } from '../../effects/effect.ts';
import { detectLanguage } from '../../effects/language.ts';
import { formatInputName, type Input } from '../../hosts/capability.ts';
import { isLfsPointer } from '../../parsers/document.ts';
import { detectEncoding, isBinary } from '../../parsers/file-types.ts';
import type { FileContent } from '../../snapshot/snapshot.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { RevisionPair } from '../diff/revisions.ts';
import type { ScriptChangeReport } from '../report/report.ts';
import type { ScriptCandidate } from './candidates.ts';

export type ContentLookup = (tree: Tree, path: string) => FileContent;

const TRIGGER_ORDER: readonly ScriptChangeReport['trigger'][] = ['automatic', 'granted', 'bundled'];

const decodeScript = (bytes: Buffer): string => new TextDecoder(detectEncoding(bytes)).decode(bytes);

/** Returns the reason if `input` has no text to analyse. */
function loadScript(
  input: Input,
  tree: Tree,
  { sourcedPaths }: ReadCandidate,
  getContent: ContentLookup,
): ScriptCode | 'too-large' | 'unreadable' {
  if (input.part) return { code: input.part.text, language: detectLanguage(input, '') };
  const content = getContent(tree, input.path);
  if (typeof content === 'string') return content;
  if (isLfsPointer(content) || isBinary(input.path, content)) return 'unreadable';
  const code = decodeScript(content);
  const language = detectLanguage(input, code);
  const findSourcedCode = (rawPath: string): string | undefined => {
    const matches = sourcedPaths.filter((path) => getBasename(path) === getBasename(rawPath) && path !== input.path);
    const path =
      matches.length > 1 ? matches.find((match) => getDirname(match) === getDirname(input.path)) : matches[0];
    const sourcedContent = path === undefined ? 'unreadable' : getContent(tree, path);
    return typeof sourcedContent === 'string' ? undefined : decodeScript(sourcedContent).replaceAll('\r\n', '\n');
  };
  // Decoding can hide a difference, JSX text can resemble a comment, and a shell runs a program without a shebang.
  const hasUncertainSyntax =
    !isUtf8(content) ||
    /\.[jt]sx$/.test(input.path) ||
    (input.isProgram === true && language !== 'shell' && !code.startsWith('#!'));
  return { code, language, findSourcedCode, hasUncertainSyntax };
}

/** Converts line numbers in a task's text to line numbers in its file. */
function relocateLines(comparison: ScriptComparison, { part }: Input): ScriptComparison {
  if (!part) return comparison;
  const toFileLine = (line: number): number => part.lines?.[line - 1] ?? part.lines?.at(-1) ?? 1;
  return {
    ...comparison,
    unresolved: comparison.unresolved.map((entry) => ({ ...entry, line: entry.line && toFileLine(entry.line) })),
    diff: {
      ...comparison.diff,
      hunks: comparison.diff.hunks.map((hunk) => ({ ...hunk, line: toFileLine(hunk.line) })),
    },
  };
}

export interface ReadCandidate extends ScriptCandidate {
  /** The shell files among `neighborPaths`, whose content is available. */
  sourcedPaths: readonly string[];
}

/** `automatic` precedes `granted` and `bundled`, and an edited script precedes an unchanged one. */
const getTriggerOrder = ({
  trigger,
  change,
  conservative,
}: Pick<ScriptCandidate, 'trigger' | 'change' | 'conservative'>): number =>
  TRIGGER_ORDER.indexOf(trigger) * 4 + Number(change === 'reached') * 2 + Number(conservative);

/** Sorts `reports` by descending effect, and sets `copyOf`. */
function sortReports(reports: readonly ScriptChangeReport[], { mergeBase, head }: RevisionPair): ScriptChangeReport[] {
  const getRank = memoize(getEffectRank);
  const pathsByContent = new Map<string, string>();
  return reports
    .toSorted(
      (a, b) => getRank(b) - getRank(a) || getTriggerOrder(a) - getTriggerOrder(b) || compareText(a.path, b.path),
    )
    .map((report) => {
      const { path, task, change, addedEffects, unresolved, diff, commentsOnly, executable } = report;
      if (task !== null) return report;
      const objectIds = [mergeBase.tree.findObjectId(path), head.tree.findObjectId(path)];
      const key = JSON.stringify([objectIds, change, addedEffects, unresolved, diff, commentsOnly, executable]);
      const copyOf = pathsByContent.get(key) ?? null;
      if (copyOf === null) pathsByContent.set(key, path);
      return { ...report, copyOf };
    });
}

/** Returns a report for each of `candidates` that is a script, in descending order of effect. */
export function describeScriptChanges(
  candidates: readonly ReadCandidate[],
  revisions: RevisionPair,
  getContent: ContentLookup,
): ScriptChangeReport[] {
  const [baseTree, headTree] = [revisions.mergeBase.tree, revisions.head.tree];
  const secretValues = listKnownSecretValues();
  let remainingChars: number = LIMITS.comparedScriptChars;

  function compareCandidate(candidate: ReadCandidate): ScriptComparison | undefined {
    const { input, baseInput, change, trigger } = candidate;
    const headScript = loadScript(input, headTree, candidate, getContent);
    const isReached = change === 'reached';
    if (typeof headScript === 'string') return isReached ? undefined : createSkippedComparison(headScript);
    if (!headScript.language && (isReached || trigger === 'bundled')) return undefined;
    const baseScript = baseInput && loadScript({ ...input, ...baseInput }, baseTree, candidate, getContent);
    const readableBaseScript = typeof baseScript === 'string' ? undefined : baseScript;
    const charCount = headScript.code.length + (readableBaseScript?.code.length ?? 0);
    if (charCount > remainingChars) return createSkippedComparison('too-large');
    remainingChars -= charCount;
    const comparison = relocateLines(compareScripts(readableBaseScript, headScript, secretValues), input);
    return isReached && getEffectRank(comparison) < 1 ? undefined : comparison;
  }

  const distinctCandidates = removeDuplicatesBy(
    candidates.toSorted((a, b) => getTriggerOrder(a) - getTriggerOrder(b)),
    ({ input }) => formatInputName(input),
  );
  const reports = distinctCandidates.flatMap((candidate): ScriptChangeReport[] => {
    const {
      input: { path, part },
      baseInput,
      change,
      trigger,
      conservative,
      owner,
    } = candidate;
    const comparison = compareCandidate(candidate);
    if (!comparison) return [];
    const isModeChanged =
      baseInput !== undefined && baseTree.isExecutable(baseInput.path) !== headTree.isExecutable(path);
    const executable = isModeChanged ? headTree.isExecutable(path) : null;
    const commentsOnly = comparison.commentsOnly && !isModeChanged;
    return [
      {
        path,
        task: part?.name ?? null,
        change,
        trigger,
        conservative,
        owner,
        executable,
        copyOf: null,
        ...comparison,
        commentsOnly,
      },
    ];
  });
  return sortReports(reports, revisions);
}
