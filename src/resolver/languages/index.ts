import { memoizeInSession } from '../../core/cache.ts';
import { memoize } from '../../core/collections.ts';
import type { ResolverFiles } from '../files.ts';
import { createUnresolvedReference, type Reference } from '../reference.ts';
import { resolveShellCode } from '../shell/index.ts';
import { resolveJavaScriptCode } from './javascript.ts';
import { listMentionedCode, listMentionedScripts } from './mentions.ts';
import { resolvePythonCode } from './python.ts';
import type { SourceCode } from './source.ts';

/** An AppleScript statement that only notifies the user. */
const NOTIFICATION = /^(?:display (?:notification|dialog|alert)|beep|say)\b(?![^]*\bscript\b)/;

function resolveUnanalysedCode({ code, context, paths }: SourceCode, files: ResolverFiles): Reference[] {
  // JSON is data, so a task name in it is not an invocation.
  if (paths?.[0]?.endsWith('.json')) return listMentionedScripts(code, context, files);
  const isInlineProgram = !paths && !NOTIFICATION.test(code);
  return [
    ...listMentionedCode(code, context, files),
    ...(isInlineProgram ? [createUnresolvedReference('unknown-language', code, context)] : []),
  ];
}

function analyzeCode(source: SourceCode, files: ResolverFiles): Reference[] {
  switch (source.language) {
    case 'shell':
      return resolveShellCode(source, files);
    case 'javascript':
      return resolveJavaScriptCode(source, files);
    case 'python':
      return resolvePythonCode(source, files);
    case 'other':
      return resolveUnanalysedCode(source, files);
  }
}

interface CachedResult {
  references: Reference[];
  stepCount: number;
}

/** The results for one revision or `sharedLayout`, by code and then by the other fields of the source. */
const getLayoutCache = memoizeInSession<object, (code: string) => Map<string, CachedResult>>(() =>
  memoize(() => new Map<string, CachedResult>()),
);

/**
 * Lists the references that `source` sources, imports or starts. The analysis reads no other file's content, so
 * revisions with the same layout share its result.
 */
export function resolveCode(source: SourceCode, files: ResolverFiles): Reference[] {
  // Within one revision, inline code rarely recurs in the same context, but a script does in each batch of files.
  const layout = files.revision.sharedLayout ?? (source.paths && files.revision);
  if (!layout) return analyzeCode(source, files);
  const results = getLayoutCache(layout)(source.code);
  const key = JSON.stringify({ ...source, code: undefined });
  const cachedResult = results.get(key);
  if (cachedResult) {
    files.consumeBudget(cachedResult.stepCount);
    return cachedResult.references;
  }
  const initialStepCount = files.stepCount;
  const references = analyzeCode(source, files);
  results.set(key, { references, stepCount: files.stepCount - initialStepCount });
  return references;
}
