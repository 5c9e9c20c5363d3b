// Describes where vendored skills and remote plugins come from. Uses backtick quoting, like a finding's message.
import { removeDuplicates } from '../../core/collections.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Report, SourceReport } from '../../engine/report/report.ts';

export const SOURCES_TITLE = 'Declared sources (a match shows consistency with the lock file, not origin)';

const CHANGE_LABELS = { added: ' (new)', modified: ' (updated)' };
const shortenCommit = (ref: string): string => ref.replace(/^([\da-f]{12})[\da-f]{28,}$/i, '$1');

function describeVerification({ kind, skill, source: { lockFile, matchesLock } }: SourceReport): string {
  if (lockFile === null) return kind === 'skill' ? 'stated in its metadata, not verifiable' : 'not reviewed here';
  if (matchesLock !== null) return `${matchesLock ? 'matches' : 'does not match'} ${quoteText(lockFile)}`;
  return `listed in ${quoteText(lockFile)}, ${skill === null ? 'not reviewed here' : 'without a hash'}`;
}

function describeSource(report: SourceReport): string {
  const { kind, name, change, source, pin } = report;
  const refs = removeDuplicates([source.ref, pin].filter((ref) => ref !== null).map(shortenCommit));
  const version = refs.length > 0 ? ` at ${refs.map((ref) => quoteText(ref)).join(', ')}` : '';
  const label = `${kind === 'skill' ? '' : `The ${kind} `}${quoteText(name)}${change ? CHANGE_LABELS[change] : ''}`;
  return `${label} from ${quoteText(source.name)}${version}: ${describeVerification(report)}.`;
}

/** Returns one sentence per source. Omits a plugin or marketplace unless it is updated, since a finding names it. */
export const describeSources = ({ sources }: Report): string[] =>
  removeDuplicates(
    sources
      .filter(({ kind, change }) => kind === 'skill' || kind === 'package' || change === 'modified')
      .map(describeSource),
  );
