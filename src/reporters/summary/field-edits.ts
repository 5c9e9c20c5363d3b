// Formats the differences of an edited hook, server or setting, with backtick quoting like a finding's message.
import { removeDuplicates } from '../../core/collections.ts';
import { formatCount, formatList, quoteCommand, quoteText } from '../../core/text/strings.ts';
import type { FieldEdit } from '../../engine/diff/field-edits.ts';

/** After this many characters, further differences are listed by field name only. */
const MAX_TOTAL_LENGTH = 1500;
const MAX_FIELD_NAMES = 10;
const MAX_FIELD_NAME_LENGTH = 60;

function formatFieldEdit({ field, before, after }: FieldEdit): string {
  const name = quoteText(field, MAX_FIELD_NAME_LENGTH);
  const formatValue = (label: string, value: string | null): string =>
    value === null || value === '…' ? '' : ` (${label}${quoteCommand(value)})`;
  if (before === null) return `adds ${name}${formatValue('', after)}`;
  if (after === null) return `removes ${name}${formatValue('was ', before)}`;
  if (before === after) return `${name} changes in a part that is not shown, because it may be a secret`;
  return `${name} from ${quoteCommand(before)} to ${quoteCommand(after)}`;
}

export function formatFieldEdits(edits: readonly FieldEdit[]): string {
  const clauses: string[] = [];
  for (const edit of edits) {
    if (clauses.join('').length >= MAX_TOTAL_LENGTH) break;
    clauses.push(formatFieldEdit(edit));
  }
  const omittedEdits = edits.slice(clauses.length);
  if (omittedEdits.length > 0) {
    const names = removeDuplicates(omittedEdits.map(({ field }) => quoteText(field, MAX_FIELD_NAME_LENGTH)));
    const count = formatCount(omittedEdits.length, 'more difference');
    clauses.push(`${count}, not shown, in ${formatList(names, MAX_FIELD_NAMES)}`);
  }
  return clauses.join('; ');
}
