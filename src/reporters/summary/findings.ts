import { removeDuplicates } from '../../core/collections.ts';
import { type Finding, SEVERITIES } from '../../core/finding.ts';
import { formatList, quoteText } from '../../core/text/strings.ts';
import type { Report } from '../../engine/report/report.ts';
import { RULES } from '../../rules/index.ts';
import { generalizeScriptMessage } from '../../rules/permissions/changed-scripts.ts';

const FIELD_RULE_ID = 'non-standard-field';
const MAX_FIELDS = 12;
/** Stands for the field name in a message template. */
const FIELD_PLACEHOLDER = '\0';
const SENTENCE_BREAK = /(?<=\.) (?=[A-Z])/;

const formatFieldList = (findings: readonly Finding[]): string =>
  formatList(
    findings.map(({ subject }) => quoteText(subject, 60)),
    MAX_FIELDS,
  );

/** Merges messages that differ only in the field name into one plural sentence. */
function mergeMessages(group: readonly Finding[]): string {
  const findingsByTemplate = Map.groupBy(group, ({ message, subject }) =>
    message.replace(quoteText(subject), FIELD_PLACEHOLDER),
  );
  const sentences = [...findingsByTemplate].map(([template, matchingFindings]) =>
    (matchingFindings.length > 1 ? template.replace(/\bit\b/g, 'them') : template).replace(FIELD_PLACEHOLDER, () =>
      formatFieldList(matchingFindings),
    ),
  );
  return sentences.slice(0, MAX_FIELDS).join(' ');
}

/** Lists the first help sentence of each field, followed by the deduplicated remaining sentences. */
function mergeHelpTexts(group: readonly Finding[]): string {
  const helpParts = [...Map.groupBy(group, ({ help }) => help)].slice(0, MAX_FIELDS).map(([help, matchingFindings]) => {
    const [firstSentence = '', ...remainingSentences] = help.split(SENTENCE_BREAK);
    return { firstSentence: `${formatFieldList(matchingFindings)}: ${firstSentence}`, remainingSentences };
  });
  return [
    ...helpParts.map(({ firstSentence }) => firstSentence),
    ...removeDuplicates(helpParts.flatMap(({ remainingSentences }) => remainingSentences)),
  ].join(' ');
}

function mergeFindingGroup(group: [Finding, ...Finding[]]): Finding {
  const [firstFinding] = group;
  if (group.length === 1) return firstFinding;
  return {
    ...firstFinding,
    // An empty subject makes the suggested `ignore` entry match all fields.
    subject: '',
    // Computed lazily, because a long terminal report prints few merged findings.
    get message() {
      return mergeMessages(group);
    },
    get help() {
      return mergeHelpTexts(group);
    },
    fix: group.every(({ fix }) => fix?.safe) ? firstFinding.fix : undefined,
  };
}

/** Merges the `non-standard-field` findings of each file into one finding for display. */
export function mergeFieldFindings(findings: readonly Finding[]): Finding[] {
  const groups = Map.groupBy(findings, (finding) =>
    finding.rule === FIELD_RULE_ID ? `${finding.new} ${finding.path}` : finding,
  );
  return [...groups.values()].map(mergeFindingGroup);
}

/** Gives the findings about several scripts of one command the same message, so that a list shows them as one item. */
export function unifyScriptMessages(findings: readonly Finding[]): Finding[] {
  const getGroupKey = ({ message }: Finding): string | undefined => generalizeScriptMessage(message, 0);
  const groups = Map.groupBy(findings, getGroupKey);
  return findings.map((finding) => {
    const fileCount = groups.get(getGroupKey(finding))?.length ?? 1;
    const message = fileCount > 1 ? generalizeScriptMessage(finding.message, fileCount) : undefined;
    return message === undefined ? finding : { ...finding, message };
  });
}

const getSortRank = (finding: Finding): number =>
  SEVERITIES.indexOf(finding.severity) + (finding.new ? 0 : SEVERITIES.length);

/**
 * Sorts new findings before pre-existing ones, then by descending severity. Truncated output drops findings from the
 * end.
 */
export const sortByPriority = (findings: readonly Finding[]): Finding[] =>
  findings.toSorted((a, b) => getSortRank(a) - getSortRank(b));

/** A blocking finding in a report that passes has an approval. */
export const isApprovedFinding = (finding: Finding, verdict: Report['verdict']): boolean =>
  finding.blocking && verdict === 'pass';

/** Clears the help of an approved `finding` that only asks for the review which the approval completes. */
export const omitCompletedHelp = (finding: Finding, verdict: Report['verdict']): Finding =>
  isApprovedFinding(finding, verdict) && finding.resolution === 'review' ? { ...finding, help: '' } : finding;

const ADVISORY_RULE_IDS = new Set(
  RULES.filter(({ group }) => group === 'portability' || group === 'cost').map(({ id }) => id),
);

/** Whether `finding` is advice for the author, which has no bearing on a review. */
export const isAdvisoryNotice = ({ severity, rule }: Finding): boolean =>
  severity === 'notice' && ADVISORY_RULE_IDS.has(rule);
