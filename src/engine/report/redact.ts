// Removes credentials from a report before any format renders it.
import { isRecord, memoize } from '../../core/collections.ts';
import type { Finding, Fix } from '../../core/finding.ts';
import type { Report } from './report.ts';
import { maskLeadingLines, redactCredentials } from '../../core/text/credentials.ts';

/** File paths locate annotations, so they are never altered. */
const PATH_KEYS = new Set(['path', 'owner', 'skill', 'loadedFrom']);

/** Redacts every string in `value`. Returns `value` itself if it contains no credential. */
function redactValue(value: unknown, redactText: (text: string) => string): unknown {
  if (typeof value === 'string') return redactText(value);
  if (typeof value !== 'object' || value === null) return value;
  if (!isRecord(value)) return redactItems(value as unknown[], redactText);
  let copy: Record<string, unknown> | undefined;
  for (const key in value) {
    if (PATH_KEYS.has(key)) continue;
    const redacted = redactValue(value[key], redactText);
    if (redacted !== value[key]) (copy ??= { ...value })[key] = redacted;
  }
  return copy ?? value;
}

function redactItems(items: unknown[], redactText: (text: string) => string): unknown[] {
  let copy: unknown[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const redacted = redactValue(items[index], redactText);
    if (redacted !== items[index]) (copy ??= [...items])[index] = redacted;
  }
  return copy ?? items;
}

/**
 * Returns those of `fixes` that touch a line of `source` with a credential. A suggestion repeats these lines, and a
 * redacted one would corrupt the file.
 */
function listFixesOnMaskedLines(fixes: readonly Fix[], source: string, knownValues: readonly string[]): Fix[] {
  const getLineEnd = (offset: number): number => source.indexOf('\n', offset) + 1 || source.length;
  const lastOffset = fixes.reduce((offset, { end }) => Math.max(offset, end), 0);
  const maskedSource = maskLeadingLines(source, getLineEnd(lastOffset), knownValues);
  return fixes.filter(({ start, end }) => {
    const [lineStart, lineEnd] = [source.lastIndexOf('\n', start) + 1, getLineEnd(end)];
    return source.slice(lineStart, lineEnd) !== maskedSource.slice(lineStart, lineEnd);
  });
}

/**
 * Returns `report` without credentials, including `knownValues`. Fingerprints that become equal get a counter, so that
 * each stays unique.
 */
export function redactReport(
  report: Report,
  knownValues: readonly string[],
  getSource: (path: string) => string | undefined,
): Report {
  // Most strings, such as rule ids and help texts, occur many times.
  const redactText = memoize((text: string) => redactCredentials(text, knownValues));
  const fixableFindings = report.findings.filter(({ fix }) => fix !== undefined);
  const fixesOnMaskedLines = new Set(
    [...Map.groupBy(fixableFindings, ({ path }) => path)].flatMap(([path, fileFindings]) =>
      listFixesOnMaskedLines(
        fileFindings.flatMap(({ fix }) => fix ?? []),
        getSource(path) ?? '',
        knownValues,
      ),
    ),
  );
  const hasCredentialInFix = ({ fix }: Finding): boolean =>
    fix !== undefined && (redactText(fix.text) !== fix.text || fixesOnMaskedLines.has(fix));
  const occurrenceCounts = new Map<string, number>();
  const findings = report.findings.map((finding) => {
    const fingerprint = redactText(finding.fingerprint);
    const occurrence = (occurrenceCounts.get(fingerprint) ?? 0) + 1;
    occurrenceCounts.set(fingerprint, occurrence);
    const losesFix = hasCredentialInFix(finding);
    if (occurrence === 1 && fingerprint === finding.fingerprint && !losesFix) return finding;
    const result = { ...finding, fingerprint: occurrence > 1 ? `${fingerprint}.${occurrence}` : fingerprint };
    if (losesFix) delete result.fix;
    return result;
  });
  return redactValue({ ...report, findings }, redactText) as Report;
}
