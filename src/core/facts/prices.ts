/**
 * USD per million input tokens, from Anthropic's model overview. The price of claude-opus-5-6 is from the catalogues
 * of two resellers.
 */
export const PRICES: Readonly<Partial<Record<string, number>>> = {
  'claude-fable-5-2': 8,
  'claude-fable-5-1': 10,
  'claude-opus-5-6': 4,
  'claude-opus-5-5': 4,
  'claude-opus-5': 5,
  'claude-sonnet-5-6': 2,
  'claude-sonnet-5-5': 2,
  'claude-sonnet-5': 2,
  'claude-haiku-5-5': 0.1,
  'claude-haiku-4-5': 1,
};
export const PRICES_AS_OF = 'late 2026';
