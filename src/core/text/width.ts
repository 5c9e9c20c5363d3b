import { eastAsianWidth } from 'get-east-asian-width';

/** Returns the width of `text` in terminal columns. */
export function getDisplayWidth(text: string): number {
  let width = text.length;
  for (const character of text.match(/[^\0-\u02FF]/gu) ?? []) {
    const isZeroWidth = /[\u0300-\u036F]|[\u200B-\u200F]|[\uFE00-\uFE0F]/.test(character);
    width += (isZeroWidth ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0)) - character.length;
  }
  return width;
}
