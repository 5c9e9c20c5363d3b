// Scans a supporting file, an attachment or a script once, so that its bytes can be released afterwards.
import { removeDuplicates } from '../core/collections.ts';
import { LIMITS } from '../core/limits.ts';
import { LineIndex, type Position, type Span } from '../core/text/lines.ts';
import { estimateTokens } from '../core/tokens/estimate.ts';
import { findSuspiciousCommands, type SuspiciousCommand } from '../shell/suspicious/index.ts';
import {
  detectEncoding,
  detectOpaqueKind,
  hasMediaExtension,
  isBinary,
  isScript,
  type OpaqueKind,
} from './file-types.ts';
import { findHiddenText, type HiddenText } from './hidden-text.ts';
import { findSecretCandidates, type SecretCandidate } from './secret-candidates.ts';

type WithPosition<T> = T & { position: Position };

export interface FileScan {
  tokens: number;
  isScript: boolean;
  opaque: OpaqueKind | undefined;
  hidden: WithPosition<HiddenText>[];
  suspicious: WithPosition<SuspiciousCommand>[];
  secretCandidates: WithPosition<SecretCandidate>[];
}

export const EMPTY_SCAN: FileScan = {
  tokens: 0,
  isScript: false,
  opaque: undefined,
  hidden: [],
  suspicious: [],
  secretCandidates: [],
};

/** Shorter runs of tag characters can occur by chance in binary data. */
const MIN_TAGS_IN_BINARY = 4;
const TAG_UTF8_PREFIX = Buffer.from([0xf3, 0xa0]);

/** Decodes `bytes` as UTF-8, as the host does for every file, and also as UTF-16 if a byte-order mark indicates it. */
const decodeTextVariants = (bytes: Buffer): string[] =>
  removeDuplicates(['utf-8', detectEncoding(bytes)]).map((encoding) =>
    new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes),
  );

const searchTexts = <T extends { span: Span }>(
  texts: string[],
  findMatches: (text: string) => T[],
): WithPosition<T>[] =>
  texts.flatMap((text) => {
    const lines = new LineIndex(text);
    return findMatches(text).map((match) => ({ ...match, position: lines.getPosition(match.span.start) }));
  });

export const scanHiddenText = (bytes: Buffer): FileScan['hidden'] =>
  searchTexts(decodeTextVariants(bytes), findHiddenText);

export const scanSecretCandidates = (bytes: Buffer): FileScan['secretCandidates'] =>
  searchTexts(decodeTextVariants(bytes), findSecretCandidates);

function findTagsInBinary(bytes: Buffer): FileScan['hidden'] {
  const findTags = (text: string): HiddenText[] =>
    Array.from(text.matchAll(/(?:\uDB40[\uDC00-\uDC7F])+/g)).flatMap(({ 0: run }) =>
      run.length >= 2 * MIN_TAGS_IN_BINARY ? findHiddenText(run) : [],
    );
  const matches = bytes.includes(TAG_UTF8_PREFIX)
    ? findTags(bytes.toString()).slice(0, LIMITS.findingsPerRule + 1)
    : [];
  return matches.map((match) => ({ ...match, position: { line: 1, column: 1 } }));
}

export function scanFile(path: string, bytes: Buffer): FileScan {
  const opaque = detectOpaqueKind(path, bytes);
  if (isBinary(path, bytes)) return { ...EMPTY_SCAN, opaque, hidden: findTagsInBinary(bytes) };
  const texts = decodeTextVariants(bytes);
  return {
    tokens: (opaque ?? hasMediaExtension(path)) ? 0 : estimateTokens(bytes),
    isScript: isScript(path, bytes),
    opaque,
    hidden: searchTexts(texts, findHiddenText),
    suspicious: searchTexts(texts, findSuspiciousCommands),
    secretCandidates: searchTexts(texts, findSecretCandidates),
  };
}
