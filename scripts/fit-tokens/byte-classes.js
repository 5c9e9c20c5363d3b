// The byte classes that the state machine distinguishes.

/**
 * Non-ASCII characters, by UTF-8 lead byte. `tokens` is the prior cost of one character. `assumed` fixes that cost
 * where the calibration texts have too few samples. With `paired`, a character's gram includes the previous character:
 * Cyrillic has few letters, and a line of box-drawing symbols costs far less than the sum of its characters.
 */
export const SCRIPTS = {
  latin1Symbol: { leads: [[0xc2, 0xc2]], bytes: 2, kind: 'symbol', tokens: 1.3 },
  accented: { leads: [[0xc3, 0xc5]], bytes: 2, kind: 'word', tokens: 1 },
  cyrillic: { leads: [[0xd0, 0xd1]], bytes: 2, kind: 'word', tokens: 0.4, paired: true },
  symbol: { leads: [[0xe2, 0xe2]], bytes: 3, kind: 'symbol', tokens: 2, paired: true },
  kana: { leads: [[0xe3, 0xe3]], bytes: 3, kind: 'ideograph', tokens: 1 },
  han: { leads: [[0xe4, 0xe9]], bytes: 3, kind: 'ideograph', tokens: 1.2 },
  hangul: { leads: [[0xea, 0xed]], bytes: 3, kind: 'word', tokens: 1.2 },
  fullWidth: { leads: [[0xee, 0xef]], bytes: 3, kind: 'symbol', tokens: 1.5 },
  greekHebrewArabic: {
    leads: [
      [0xce, 0xcf],
      [0xd7, 0xdb],
    ],
    bytes: 2,
    kind: 'word',
    tokens: 0.75,
    assumed: true,
  },
  rareLetterOrMark: {
    leads: [
      [0xc6, 0xcd],
      [0xd2, 0xd6],
      [0xdc, 0xdf],
    ],
    bytes: 2,
    kind: 'word',
    tokens: 1.5,
    assumed: true,
  },
  indicThai: { leads: [[0xe0, 0xe0]], bytes: 3, kind: 'word', tokens: 1, assumed: true },
  vietnameseGeorgianKhmer: { leads: [[0xe1, 0xe1]], bytes: 3, kind: 'word', tokens: 1.3, assumed: true },
  emoji: { leads: [[0xf0, 0xf4]], bytes: 4, kind: 'symbol', tokens: 3, assumed: true },
};

const ASCII = {
  lower: /[a-z]/,
  upper: /[A-Z]/,
  digit: /\d/,
  space: / /,
  tab: /\t/,
  newline: /\n/,
  punctuation: /[!-~]/,
};

export const CLASS_NAMES = [...Object.keys(ASCII), ...Object.keys(SCRIPTS), 'continuation', 'binary'];

export function classifyByte(byte) {
  if (byte >= 0x80 && byte < 0xc0) return 'continuation';
  const name =
    Object.keys(ASCII).find((key) => ASCII[key].test(String.fromCharCode(byte))) ??
    Object.keys(SCRIPTS).find((key) => SCRIPTS[key].leads.some(([first, last]) => byte >= first && byte <= last));
  return name ?? 'binary';
}
