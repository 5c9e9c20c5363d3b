// Describes permission changes in sentences with backtick quoting, like a finding's message.
import { removeDuplicates } from '../../core/collections.ts';
import { formatCount, formatList, quoteText } from '../../core/text/strings.ts';
import type { PermissionChange } from '../../engine/diff/permission-changes.ts';
import type { Report } from '../../engine/report/report.ts';
import { compareByRiskDescending, getRiskLevel, type Risk } from '../../shell/risk.ts';
import { formatFieldEdits } from './field-edits.ts';
import { createDisplayNameLookup } from './skill-table.ts';

type ChangeGroup = [PermissionChange, ...PermissionChange[]];

export interface Widening {
  risk: Risk;
  text: string;
}

const MAX_SUBJECT_LENGTH = 300;
/** Applies only to low-risk widenings and to narrowings; other lists are not truncated. */
const MAX_SUBJECTS_PER_LINE = 12;
const MAX_GRANTS = 3;
const MIN_MERGED_EDITS = 3;
/** Kinds that need a label, because the subject alone does not identify the kind. */
const LABELED_KINDS = new Set<PermissionChange['kind']>(['hook', 'command', 'server', 'attachment']);

const formatQuotedList = (texts: readonly string[], maxItems = MAX_SUBJECTS_PER_LINE): string =>
  formatList(
    texts.map((text) => quoteText(text, MAX_SUBJECT_LENGTH)),
    maxItems,
  );

function formatSubjects(group: ChangeGroup, maxItems?: number): string {
  const [{ kind }] = group;
  const subjects = formatQuotedList(removeDuplicates(group.map(({ subject }) => subject)), maxItems);
  return LABELED_KINDS.has(kind) ? `the ${kind}${group.length > 1 ? 's' : ''} ${subjects}` : subjects;
}

/** `reason` has a singular verb, so several subjects are prefixed with "each of". */
const formatSubjectsWithReason = (group: ChangeGroup, maxItems?: number): string =>
  `${group.length > 1 ? 'each of ' : ''}${formatSubjects(group, maxItems)} ${group[0].reason}`;

const createChangeKey = ({ path, kind }: PermissionChange, subject: string): string => [path, kind, subject].join('\0');

/** Returns a sentence to append that names what the change replaces or edits, or an empty string. */
function describeReplacement({ replaces, edits = [] }: PermissionChange): string {
  if (edits.length > 0) return ` Edited: ${formatFieldEdits(edits)}.`;
  return replaces.length > 0 ? ` It replaces ${formatQuotedList(replaces)}.` : '';
}

/** Returns a function that extends the message of a finding by what its change, one of `changes`, replaces or edits. */
export function createMessageExtender(
  changes: readonly PermissionChange[],
): (message: string, change: PermissionChange) => string {
  const getEditKey = ({ kind, edits }: PermissionChange): string => JSON.stringify([kind, edits]);
  const changesByEdit = Map.groupBy(
    changes.filter(({ edits }) => edits?.some(({ before, after }) => before !== after)),
    getEditKey,
  );
  return (message, change) => {
    const { kind, edits = [] } = change;
    const sameEditCount = changesByEdit.get(getEditKey(change))?.length ?? 0;
    // Another field, such as a matcher, cannot be judged without the command.
    if (sameEditCount >= MIN_MERGED_EDITS && edits.every(({ field }) => field === 'command' || field === 'args')) {
      return `${formatCount(sameEditCount, kind)} that run automatically have the same edit: ${formatFieldEdits(edits)}.`;
    }
    return message + describeReplacement(change);
  };
}

/** Returns the narrowings, except for the previous form of an edited capability, which its widening already names. */
function listNarrowings({ permissionChanges }: Report): PermissionChange[] {
  const edits = permissionChanges.filter(({ kind }) => kind !== 'grant');
  const replaced = Map.groupBy(
    edits.flatMap((change) => change.replaces.map((replacedSubject) => createChangeKey(change, replacedSubject))),
    (key) => key,
  );
  return permissionChanges.filter(
    (change) => change.direction === 'narrowed' && !replaced.get(createChangeKey(change, change.subject))?.pop(),
  );
}

function describeWidening(group: ChangeGroup, name: string): Widening {
  const [firstChange] = group;
  const { risk, kind } = firstChange;
  // A granted script can import most of a project.
  const isMinor = getRiskLevel(risk) <= getRiskLevel(kind === 'script' ? 'medium' : 'low');
  const maxItems = isMinor ? MAX_SUBJECTS_PER_LINE : Infinity;
  return { risk, text: `${name}: ${formatSubjectsWithReason(group, maxItems)}.${describeReplacement(firstChange)}` };
}

/** Reports skills whose instructions changed under a pre-existing unrestricted grant. */
function describeInstructionChanges({ skills }: Report, getDisplayName: (path: string) => string): Widening[] {
  const changedSkills = skills.filter(({ instructionsChangedUnder }) => instructionsChangedUnder.length > 0);
  if (changedSkills.length === 0) return [];
  const names = formatQuotedList(
    changedSkills.map(({ path }) => getDisplayName(path)),
    Infinity,
  );
  const grants = formatQuotedList(
    removeDuplicates(changedSkills.flatMap(({ instructionsChangedUnder }) => instructionsChangedUnder)),
    MAX_GRANTS,
  );
  const verb = changedSkills.length > 1 ? 'have' : 'has';
  return [
    { risk: 'medium', text: `${names} ${verb} new instructions, and could already run anything through ${grants}.` },
  ];
}

/** Returns widenings, highest risk first. Widenings of one file with the same reason share a sentence. */
export function describeWidenings(report: Report, changes: readonly PermissionChange[]): Widening[] {
  const getDisplayName = createDisplayNameLookup(report);
  const widened = changes.filter(({ direction }) => direction === 'widened').sort(compareByRiskDescending);
  const groups = Map.groupBy(widened, (change) =>
    change.replaces.length > 0 ? change : [change.path, change.kind, change.risk, change.reason].join('\0'),
  );
  const widenings = [...groups.values()].map((group) =>
    describeWidening(group, quoteText(getDisplayName(group[0].path))),
  );
  return [...widenings, ...describeInstructionChanges(report, getDisplayName)].sort(compareByRiskDescending);
}

export function describeNarrowings(report: Report): string[] {
  const getDisplayName = createDisplayNameLookup(report);
  const groups = Map.groupBy(listNarrowings(report), ({ path, kind, restriction, reason }) =>
    [path, kind, restriction && reason].join('\0'),
  );
  return [...groups.values()].map((group) => {
    const [{ path, restriction }] = group;
    const name = quoteText(getDisplayName(path));
    return restriction
      ? `${name}: ${formatSubjectsWithReason(group)}.`
      : `${name} no longer has ${formatSubjects(group)}.`;
  });
}
