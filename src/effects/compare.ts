// The entry point of the layer: compares two revisions of a script.
import { findCredentials, maskCredentials, redactCredentials } from '../core/text/credentials.ts';
import { LineIndex } from '../core/text/lines.ts';
import { truncateText } from '../core/text/strings.ts';
import { findProgramByPath } from '../shell/programs/index.ts';
import { getRiskLevel } from '../shell/risk.ts';
import { isSecretName } from '../shell/variables.ts';
import { analyzeScript, type ScriptAnalysis, type ScriptCode } from './analyze.ts';
import { collectCommentLines, differsOnlyInComments } from './comments.ts';
import {
  ALL_VARIABLES,
  EFFECT_KINDS,
  type EffectKind,
  type Effects,
  type ScriptComparison,
  type UnresolvedPart,
  type UnresolvedReason,
} from './effect.ts';
import { createExcerpt, diffLines, type ExcerptSource, type Highlight } from './excerpt.ts';
import { collectRelatedLines } from './related-lines.ts';

export type { ScriptCode } from './analyze.ts';

const MAX_NAME_LENGTH = 120;
const MIN_CREDENTIAL_LENGTH = 8;
/** Bounds the search for repetitions. A credential is always masked where its context identifies it. */
const MAX_CREDENTIAL_VALUES = 200;
/** Priorities 0 to 3 are the indexes of `EFFECT_KINDS`. */
const HIGHLIGHT_PRIORITIES = { newUnresolved: 2, existingEffect: 5, relatedLine: 6, minorEffect: 7 };
const UNRESOLVED_RANKS: Partial<Record<UnresolvedReason, number>> = { 'evaluated-code': 5, 'imported-code': 1 };
const EMPTY_ANALYSIS: ScriptAnalysis = { runsArguments: false, effects: new Map(), unresolved: new Map() };
const ROUTINE_VARIABLE = /^(?:HOME|PATH|USER|TMPDIR|CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|SKILL_DIR))$/;
const TEXT_UTILITY =
  /^(?:awk|basename|cat|cut|date|dirname|e?grep|find|head|jq|ls|mkdir|mktemp|readlink|realpath|sed|seq|sleep|sort|stat|tail|tr|uname|uniq|wc|which|xargs)$/;

/** Returns 0 for a routine effect, such as running `grep`, and a higher number for a more important one. */
function rankEffect(kind: EffectKind, name: string): number {
  switch (kind) {
    case 'domains':
      return /^(?:localhost|127\.0\.0\.1)$/.test(name) ? 1 : 6;
    case 'variables':
      return name === ALL_VARIABLES || isSecretName(name) ? 5 : Number(!ROUTINE_VARIABLE.test(name));
    case 'writtenPaths':
      return /^(?:~|\$HOME|\/(?!tmp\/))|\.(?:git|claude|github)\//.test(name) ? 4 : 2;
    case 'programs': {
      const program = findProgramByPath(name.split(' ', 1).join());
      if (TEXT_UTILITY.test(name) || program?.readOnly === true) return 0;
      return program ? Math.max(1, getRiskLevel(program.risk)) : 3;
    }
  }
}

/** Returns a sort key: 0 if only comments changed, below 1 if all added effects are routine, and else 1 or more. */
export function getEffectRank({ commentsOnly, addedEffects, unresolved }: ScriptComparison): number {
  if (commentsOnly) return 0;
  const ranks = [
    ...EFFECT_KINDS.map((kind) => addedEffects[kind].slice(0, 1).map((name) => rankEffect(kind, name))).flat(),
    ...unresolved.filter((part) => part.new || part.line === null).map(({ reason }) => UNRESOLVED_RANKS[reason] ?? 3),
  ];
  // The highest rank decides, and the number of ranks breaks a tie.
  return ranks.reduce((highest, rank) => Math.max(highest, rank), 0) + 1 - 1 / (ranks.length + 2);
}

/** Returns the comparison of a script that was not analysed. */
export const createSkippedComparison = (reason: UnresolvedReason): ScriptComparison => ({
  commentsOnly: false,
  addedEffects: { programs: [], domains: [], variables: [], writtenPaths: [] },
  unresolved: [{ reason, line: null, text: '', new: true }],
  diff: { addedLines: 0, removedLines: 0, omittedLines: 0, extent: 'excerpt', hunks: [] },
});

const splitLines = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

const hasOnlyCrlf = (code: string): boolean => !/(?<!\r)\n/.test(code);

/** Returns the credentials in `code`. Each can recur, or become part of a name, without the context that identifies it. */
const listCredentialValues = (code: string): string[] =>
  findCredentials(code)
    .map(({ start, end }) => code.slice(start, end))
    .filter((value) => value.length >= MIN_CREDENTIAL_LENGTH)
    .slice(0, MAX_CREDENTIAL_VALUES)
    // A host name is converted to lower case.
    .flatMap((value) => [value, value.toLowerCase()]);

/** Masks the entire `text` before splitting it, because a credential can span lines. */
function splitMaskedLines(text: string, knownValues: readonly string[]): string[] {
  const maskedText = maskCredentials(text, knownValues);
  let offset = 0;
  return splitLines(text).map(({ length }) => {
    offset += length + 1;
    return maskedText.slice(offset - length - 1, offset - 1);
  });
}

/** Collects the added lines on which effects and unresolved parts occur. */
class HighlightCollector {
  readonly highlights = new Map<number, Highlight>();
  /** The lines, added or not, with an effect that is not routine. */
  private readonly effectIndexes = new Set<number>();
  private readonly lineIndex: LineIndex;
  private readonly addedLines: ReadonlyMap<number, string>;

  constructor(code: string, addedLines: ReadonlyMap<number, string>) {
    this.lineIndex = new LineIndex(code);
    this.addedLines = addedLines;
  }

  /**
   * Highlights the added lines among `offsets`. For a new `name`, also highlights the first added line that spells it,
   * which differs if the name reaches the call through a variable. Returns the most relevant line number.
   */
  highlightOccurrences(name: string, offsets: ReadonlySet<number>, priority: number, isNew: boolean): number {
    const lineIndexes = Array.from(offsets, (offset) => this.lineIndex.getPosition(offset).line - 1);
    if (priority < HIGHLIGHT_PRIORITIES.minorEffect) {
      for (const index of lineIndexes) this.effectIndexes.add(index);
    }
    const keyword = name.split(/[\s{}$…/]+/).reduce((longest, word) => (word.length > longest.length ? word : longest));
    const addedIndexes = lineIndexes.filter((index) => this.addedLines.has(index));
    const [firstIndex] = addedIndexes;
    const needsSearch = isNew && keyword.length > 2 && !this.addedLines.get(firstIndex ?? -1)?.includes(keyword);
    const pattern = needsSearch
      ? new RegExp(String.raw`^(?!\s*(?:#|//|\*)).*(?<!\w)${RegExp.escape(keyword)}(?!\w)`)
      : undefined;
    const spellingIndex =
      pattern && this.addedLines.entries().find(([, text]) => text.includes(keyword) && pattern.test(text))?.[0];
    for (const index of spellingIndex === undefined ? addedIndexes : [spellingIndex, ...addedIndexes]) {
      const isPrimary = index === firstIndex || index === spellingIndex;
      const linePriority = isPrimary ? priority : Math.max(priority, HIGHLIGHT_PRIORITIES.existingEffect);
      if (linePriority < (this.highlights.get(index)?.priority ?? Infinity)) {
        this.highlights.set(index, { priority: linePriority, keyword });
      }
    }
    return (firstIndex ?? lineIndexes[0] ?? 0) + 1;
  }

  /** Highlights the added lines among `headLines` that can change the data of an effect. Call it last. */
  highlightRelatedLines(headLines: readonly string[]): void {
    for (const index of collectRelatedLines(headLines, this.effectIndexes)) {
      if (this.addedLines.has(index) && !this.highlights.has(index)) {
        this.highlights.set(index, { priority: HIGHLIGHT_PRIORITIES.relatedLine, keyword: '' });
      }
    }
  }
}

function listAddedEffects(
  kind: EffectKind,
  base: ScriptAnalysis,
  head: ScriptAnalysis,
  collector: HighlightCollector,
): string[] {
  const addedEffects: { name: string; rank: number }[] = [];
  for (const [name, offsets] of head.effects.get(kind) ?? []) {
    const isNew = !base.effects.get(kind)?.has(name);
    const rank = rankEffect(kind, name);
    const priority =
      rank === 0
        ? HIGHLIGHT_PRIORITIES.minorEffect
        : isNew
          ? EFFECT_KINDS.indexOf(kind)
          : HIGHLIGHT_PRIORITIES.existingEffect;
    if (isNew || rank > 0) collector.highlightOccurrences(name, offsets, priority, isNew);
    if (isNew) addedEffects.push({ name, rank });
  }
  return addedEffects.sort((a, b) => b.rank - a.rank).map(({ name }) => name);
}

function listUnresolvedParts(
  base: ScriptAnalysis,
  head: ScriptAnalysis,
  collector: HighlightCollector,
): UnresolvedPart[] {
  const parts = [...head.unresolved].flatMap(([reason, occurrences]) =>
    Array.from(occurrences, ([text, offsets]): UnresolvedPart => {
      const isNew = offsets.size > (base.unresolved.get(reason)?.get(text)?.size ?? 0);
      const priority =
        isNew && reason !== 'imported-code' ? HIGHLIGHT_PRIORITIES.newUnresolved : HIGHLIGHT_PRIORITIES.existingEffect;
      return {
        reason,
        line: text === '' ? null : collector.highlightOccurrences(text, offsets, priority, false),
        text,
        new: isNew,
      };
    }),
  );
  const getOrder = (part: UnresolvedPart): number => (part.new ? 0 : 2) + Number(part.reason === 'imported-code');
  return parts.sort((a, b) => getOrder(a) - getOrder(b));
}

/** `base` is undefined for an added script. `secretValues` are redacted wherever they occur. */
export function compareScripts(
  base: ScriptCode | undefined,
  head: ScriptCode,
  secretValues: readonly string[] = [],
): ScriptComparison {
  const baseCode = base?.code ?? '';
  // A shell reads a carriage return as part of a word, so a change of its line endings stays visible.
  const normalizeLineEndings = (code: string): string =>
    head.language !== 'shell' || (hasOnlyCrlf(baseCode) && hasOnlyCrlf(head.code))
      ? code.replaceAll('\r\n', '\n')
      : code;
  const [baseText, headText] = [normalizeLineEndings(baseCode), normalizeLineEndings(head.code)];
  const headLines = splitLines(headText);
  const rows = diffLines(splitLines(baseText), headLines);
  const addedLines = rows.flatMap(({ marker, headIndex }) =>
    marker === '+' ? [[headIndex, headLines[headIndex] ?? ''] as const] : [],
  );

  const analyzeRevision = (script: ScriptCode): ScriptAnalysis =>
    analyzeScript({ ...script, code: script.code.replaceAll('\r\n', '\n') });
  const [baseAnalysis, headAnalysis] = [base ? analyzeRevision(base) : EMPTY_ANALYSIS, analyzeRevision(head)];
  const collector = new HighlightCollector(head.code.replaceAll('\r\n', '\n'), new Map(addedLines));
  const knownValues = [
    ...new Set([...secretValues, ...listCredentialValues(baseText), ...listCredentialValues(headText)]),
  ];
  const formatName = (name: string): string => truncateText(redactCredentials(name, knownValues), MAX_NAME_LENGTH);
  const listNames = (kind: EffectKind): string[] => [
    ...new Set(listAddedEffects(kind, baseAnalysis, headAnalysis, collector).map(formatName)),
  ];
  const addedEffects: Effects = {
    programs: listNames('programs'),
    domains: listNames('domains'),
    variables: listNames('variables'),
    writtenPaths: listNames('writtenPaths'),
  };
  const unresolved = listUnresolvedParts(baseAnalysis, headAnalysis, collector).map((part) => ({
    ...part,
    text: formatName(part.text),
  }));
  collector.highlightRelatedLines(headLines);
  const createExcerptSource = (script: ScriptCode | undefined, text: string): ExcerptSource => ({
    lines: splitMaskedLines(text, knownValues),
    collectCommentLines: () =>
      script?.language && !script.hasUncertainSyntax ? collectCommentLines(text, script.language) : new Set(),
  });
  return {
    commentsOnly:
      head.language !== undefined &&
      base?.language === head.language &&
      !base.hasUncertainSyntax &&
      !head.hasUncertainSyntax &&
      EFFECT_KINDS.every((kind) => addedEffects[kind].length === 0) &&
      differsOnlyInComments(baseCode, head.code, head.language),
    addedEffects,
    unresolved,
    diff: createExcerpt(
      rows,
      createExcerptSource(base, baseText),
      createExcerptSource(head, headText),
      collector.highlights,
    ),
  };
}
