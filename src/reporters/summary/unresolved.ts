// Describes unresolved references. Uses backtick quoting, like a finding's message.
import { removeDuplicatesBy } from '../../core/collections.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Report, UnresolvedReport } from '../../engine/report/report.ts';

const REASON_PHRASES: Record<UnresolvedReport['reason'], string> = {
  computed: 'chooses its code at run time',
  'search-path': 'changes where code is looked up',
  generated: 'runs or writes code that is not committed at that path',
  'unknown-program': 'starts a program that skillvet does not know',
  'unknown-language': 'is in a language that skillvet does not analyse',
  'unknown-option': 'has an option that may change what runs',
  syntax: 'has syntax that skillvet cannot parse',
  package: 'runs an installed or downloaded package',
  'project-code': 'runs project code, which is not reviewed',
};

const describeReference = ({ path, line, text, reason }: UnresolvedReport): string =>
  text === path
    ? `${quoteText(path)} ${REASON_PHRASES[reason]}.`
    : `${quoteText(text, 80)} at ${quoteText(`${path}:${line}`)} ${REASON_PHRASES[reason]}.`;

/** Returns one sentence for each distinct entry of `references`. */
export const describeUnresolved = (references: readonly UnresolvedReport[]): string[] =>
  removeDuplicatesBy(references, ({ path, line, text }) => `${path}:${line} ${text}`).map(describeReference);

/** Returns the references that the change affects and that an approval accepts unreviewed, those in the files of the findings first. */
export function listApprovedReferences({ findings, unresolved }: Report): UnresolvedReport[] {
  const blockingFindings = findings.filter(({ blocking }) => blocking);
  const owners = new Set(blockingFindings.map(({ owner }) => owner));
  const paths = new Set(blockingFindings.map(({ path }) => path));
  return unresolved
    .filter(({ owner, affected }) => affected && owners.has(owner))
    .sort((a, b) => Number(paths.has(b.path)) - Number(paths.has(a.path)));
}
