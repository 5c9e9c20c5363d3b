// Describes what an edit changes in a hook, a server, a setting or an injected command. Never affects the verdict.
import { diffArrays } from 'diff';
import { isRecord, removeDuplicates } from '../../core/collections.ts';
import { redactCredentials } from '../../core/text/credentials.ts';
import type { Capability } from '../../hosts/capability.ts';
import { parseHookFields } from '../../hosts/extractors/hooks.ts';
import { parseServerFields } from '../../hosts/extractors/servers.ts';
import { getUrlOrigin, redactUrl } from '../../hosts/extractors/values.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { quoteShellArgument } from '../../shell/quoting.ts';

/** One difference. A long value has one entry for each changed part, with `…` at the ends that are omitted. */
export interface FieldEdit {
  /** A key such as `command`, `matcher` or `env.API_URL`. */
  field: string;
  /** Null if the field is absent. Equal to `after` if only a hidden part differs, because it may be a secret. */
  before: string | null;
  after: string | null;
}

const HIDDEN_VALUE = '…';
/** Maps whose values often contain secrets. */
const SECRET_MAP_KEY = /^(?:env|environment|\w*headers|oauth|auth)$/i;
const SECRET_KEY = /(?:token|secret|passw|credential|key$)(?!.*env_?var)/i;
const URL_VALUE = /^[a-z][\w+.-]*:\/\/\S*$/i;
const VARIABLE_REFERENCE = /\$\{(?:env:)?[A-Z_][A-Z\d_]*(?=\}|:-)|(?<![^\s=:])\$[A-Z_][A-Z\d_]*(?!\S)/g;
const TOKEN = /[\p{L}\p{N}_$-]+|\s+|[^]/gu;

/** Short values are shown in full. */
const MAX_SHORT_LENGTH = 80;
const CONTEXT_LENGTH = 16;
const MAX_HUNKS = 8;
/** Bounds the quadratic cost of the diff. */
const MAX_EDIT_LENGTH = 300;

interface FieldValue {
  /** Detects a change, and is never displayed. */
  identity: string;
  displayText: string;
}

const listVariableReferences = (text: string): string[] =>
  removeDuplicates(text.match(VARIABLE_REFERENCE) ?? []).map((name) => (name.includes('{') ? `${name}}` : name));

function formatFieldValue(value: unknown, mayBeSecret: boolean): string {
  if (typeof value !== 'string' && mayBeSecret) return typeof value === 'boolean' ? String(value) : HIDDEN_VALUE;
  if (Array.isArray(value)) {
    return value.map((item) => quoteShellArgument(typeof item === 'string' ? item : toCanonicalJson(item))).join(' ');
  }
  if (typeof value !== 'string') return toCanonicalJson(value);
  if (!mayBeSecret && !URL_VALUE.test(value)) return value;
  const address = URL_VALUE.test(value) ? (mayBeSecret ? getUrlOrigin(value) : redactUrl(value)) : '';
  const variables = listVariableReferences(value).filter((name) => !address.includes(name.replace(/\}$/, '')));
  return [address, ...variables].filter(Boolean).join(` ${HIDDEN_VALUE} `) || HIDDEN_VALUE;
}

function flattenFields(fields: Record<string, unknown>, prefix = '', mayBeSecret = false): [string, FieldValue][] {
  return Object.entries(fields).flatMap(([key, value]): [string, FieldValue][] => {
    if (value === undefined) return [];
    const isSecret = mayBeSecret || SECRET_MAP_KEY.test(key) || SECRET_KEY.test(key);
    if (isRecord(value) && prefix === '') return flattenFields(value, `${key}.`, isSecret);
    const displayText = redactCredentials(formatFieldValue(value, isSecret || isRecord(value)));
    return [[prefix + key, { identity: toCanonicalJson(value), displayText }]];
  });
}

/** Splits a setting's subject into its name and the displayed part of its value. */
export function splitSettingSubject(subject: string): [name: string, value: string | undefined] {
  const index = subject.indexOf(': ');
  return index < 0 ? [subject, undefined] : [subject.slice(0, index), subject.slice(index + 2)];
}

function listFields(capability: Capability): Map<string, FieldValue> {
  if (capability.kind === 'hook') return new Map(flattenFields(parseHookFields(capability.hook)));
  if (capability.kind === 'server') {
    return new Map(flattenFields({ ...parseServerFields(capability), 'server name': capability.name }));
  }
  const [name, value] =
    capability.kind === 'setting' ? splitSettingSubject(capability.subject) : ['command', capability.subject];
  return new Map([[name, { identity: capability.key, displayText: redactCredentials(value ?? HIDDEN_VALUE) }]]);
}

/** The changed range of each value, in UTF-16 code units. */
type Hunk = Record<'beforeStart' | 'beforeEnd' | 'afterStart' | 'afterEnd', number>;

/** Returns the changed ranges. Ranges whose contexts would overlap are merged. */
function computeHunks(before: string, after: string): Hunk[] {
  const [beforeTokens, afterTokens] = [before.match(TOKEN) ?? [], after.match(TOKEN) ?? []];
  const changes = diffArrays([...beforeTokens], [...afterTokens], { maxEditLength: MAX_EDIT_LENGTH });
  if (!changes) return [{ beforeStart: 0, beforeEnd: before.length, afterStart: 0, afterEnd: after.length }];
  const hunks: Hunk[] = [];
  let [beforeEnd, afterEnd] = [0, 0];
  for (const { added, removed, value } of changes) {
    const [beforeStart, afterStart, { length }] = [beforeEnd, afterEnd, value.join('')];
    if (!added) beforeEnd += length;
    if (!removed) afterEnd += length;
    if (!added && !removed) continue;
    const previous = hunks.at(-1);
    if (previous && (afterStart - previous.afterEnd <= 2 * CONTEXT_LENGTH || hunks.length === MAX_HUNKS)) {
      Object.assign(previous, { beforeEnd, afterEnd });
    } else hunks.push({ beforeStart, beforeEnd, afterStart, afterEnd });
  }
  return hunks;
}

/** Returns the range from `start` to `end` of `text` with context. Drops a partial word unless it is most of that. */
function formatExcerpt(text: string, start: number, end: number): string {
  const contextStart = start - CONTEXT_LENGTH;
  const contextEnd = end + CONTEXT_LENGTH;
  const prefix =
    contextStart <= 0
      ? text.slice(0, start)
      : `…${text.slice(contextStart, start).replace(/^[\w-]+(?=[^\w-].{3})/, '')}`;
  const suffix =
    contextEnd >= text.length
      ? text.slice(end)
      : `${text.slice(end, contextEnd).replace(/(?<=.{3}[^\w-])[\w-]+$/, '')}…`;
  return (prefix + text.slice(start, end) + suffix).toWellFormed();
}

/** `before` and `after` must be redacted already, because an excerpt of a credential is not recognized as one. */
export function diffValues(field: string, before: string | null, after: string | null): FieldEdit[] {
  if (before === null || after === null || before === after || before.length + after.length <= MAX_SHORT_LENGTH) {
    return [{ field, before, after }];
  }
  const hunks = computeHunks(before, after);
  if (hunks.length > 1 && Math.max(before.length, after.length) <= MAX_SHORT_LENGTH) return [{ field, before, after }];
  return hunks.map((hunk) => ({
    field,
    before: formatExcerpt(before, hunk.beforeStart, hunk.beforeEnd),
    after: formatExcerpt(after, hunk.afterStart, hunk.afterEnd),
  }));
}

export function listFieldEdits(base: Capability, head: Capability): FieldEdit[] {
  const [baseFields, headFields] = [listFields(base), listFields(head)];
  return removeDuplicates([...headFields.keys(), ...baseFields.keys()]).flatMap((field) => {
    const [before, after] = [baseFields.get(field), headFields.get(field)];
    if (before?.identity === after?.identity) return [];
    return diffValues(field, before?.displayText ?? null, after?.displayText ?? null);
  });
}
