import { isRecord } from '../../core/collections.ts';
import { compareText } from '../../core/text/strings.ts';

/** Serializes `value` as JSON with sorted object keys. */
export const toCanonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_, item: unknown) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item,
  );
