// The effect model. This is the only module of the layer that other layers import statically.
import { formatList, quoteText } from '../core/text/strings.ts';

/** In descending order of importance to a reviewer. */
export const EFFECT_KINDS = ['domains', 'variables', 'programs', 'writtenPaths'] as const;

export type EffectKind = (typeof EFFECT_KINDS)[number];

/** In a name, `$NAME`, `{name}` and `…` stand for text that is known only at run time. */
export type Effects = Record<EffectKind, string[]>;

/** The entry of `variables` for code that reads the entire environment. */
export const ALL_VARIABLES = '*';

export type UnresolvedReason =
  | 'computed-command'
  | 'computed-address'
  | 'computed-variable'
  | 'evaluated-code'
  | 'imported-code'
  | 'syntax-error'
  | 'no-analyser'
  | 'too-large'
  | 'unreadable';

/** A part of a script whose effects are unknown. */
export interface UnresolvedPart {
  reason: UnresolvedReason;
  /** Null if `reason` applies to the entire script. */
  line: number | null;
  /** The command, expression or module name. Empty if `line` is null. */
  text: string;
  /** False if the base revision has the same part. */
  new: boolean;
}

export interface DiffHunk {
  /** The head revision's line number at the start of the hunk. */
  line: number;
  /** Each line starts with `+`, `-` or a space. Credentials are masked and long lines are truncated. */
  lines: string[];
}

export interface DiffExcerpt {
  addedLines: number;
  removedLines: number;
  /** The number of added and removed lines that `hunks` omits. */
  omittedLines: number;
  /** What `hunks` contains entirely. `code` and `added-code` exclude comments and blank lines. */
  extent: 'whole' | 'code' | 'added-code' | 'excerpt';
  /** The hunks that contain an added effect come first. */
  hunks: DiffHunk[];
}

export interface ScriptComparison {
  /** True only if the revisions certainly differ in nothing but comments and insignificant whitespace. */
  commentsOnly: boolean;
  addedEffects: Effects;
  /** If not empty, `addedEffects` may be incomplete. New parts come first. */
  unresolved: UnresolvedPart[];
  diff: DiffExcerpt;
}

const EFFECT_VERBS: Record<EffectKind, string> = {
  domains: 'contacts',
  variables: 'reads',
  programs: 'runs',
  writtenPaths: 'writes',
};

export const hasEffects = (effects: Effects): boolean => EFFECT_KINDS.some((kind) => effects[kind].length > 0);

function quoteEffect(kind: EffectKind, name: string): string {
  if (kind !== 'variables') return quoteText(name);
  return name === ALL_VARIABLES ? 'the whole environment' : quoteText(`$${name}`);
}

/** Returns a verb phrase with backtick quoting, such as "contacts `a.example`; runs `curl`". */
export function formatEffects(effects: Effects, maxItemsPerKind: number): string {
  return EFFECT_KINDS.flatMap((kind) => {
    const names = effects[kind].map((name) => quoteEffect(kind, name));
    return names.length > 0 ? `${EFFECT_VERBS[kind]} ${formatList(names, maxItemsPerKind)}` : [];
  }).join('; ');
}
