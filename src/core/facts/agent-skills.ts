// The Agent Skills standard.
import { parseWordSet } from '../text/strings.ts';

export const STANDARD_FIELDS = parseWordSet('name description license compatibility metadata allowed-tools');
export const STANDARD_LIMITS = { name: 64, description: 1024, compatibility: 500 } as const;

/** Returns the length of `text` as the standard counts it: a surrogate pair is one character. */
export const countCodePoints = (text: string): number => text.length - (text.match(/[\uDC00-\uDFFF]/g)?.length ?? 0);
