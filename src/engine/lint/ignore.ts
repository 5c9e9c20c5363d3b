// Matches `ignore` entries against diagnostics, and reports entries that are unused or do not apply.
import type { Config, IgnoreEntry } from '../../config/config.ts';
import { PLUGIN_MANIFEST } from '../../core/facts/claude-code.ts';
import { getDirname, isWithinDirectory, joinPath } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import { coversGrant } from '../../grants/coverage.ts';
import { parseGrant } from '../../grants/grant.ts';
import { listEffectiveLoadPaths } from '../../hosts/discovered-file.ts';
import { getDisplayName } from '../../hosts/revision.ts';
import type { Diagnostic } from '../../rules/diagnostic.ts';
import { RULES } from '../../rules/index.ts';
import { redactCredentials } from '../../core/text/credentials.ts';
import type { LocatedDiagnostic } from './located-diagnostic.ts';
import { isEnforced } from './policy.ts';

const hasExpired = ({ until }: IgnoreEntry, today: string): boolean => until !== undefined && until < today;

function matchesSubject(expectedSubject: string, { subject, grant }: Diagnostic): boolean {
  return (
    expectedSubject === subject ||
    expectedSubject === redactCredentials(subject) ||
    (grant !== undefined &&
      coversGrant([grant], parseGrant(expectedSubject)) &&
      coversGrant([parseGrant(expectedSubject)], grant))
  );
}

/**
 * Returns whether `entry` matches all or some load paths of the diagnostic's file, or undefined if it does not match
 * the diagnostic.
 */
function matchIgnoreEntry(
  entry: IgnoreEntry,
  { rule, diagnostic, owner, path: file }: LocatedDiagnostic,
): 'all' | 'some' | undefined {
  if (entry.rule !== rule.id || (entry.subject !== undefined && !matchesSubject(entry.subject, diagnostic))) {
    return undefined;
  }
  if (!owner) return entry.matches(file) ? 'all' : undefined;
  const loadPaths = listEffectiveLoadPaths(owner);
  const matchedLoadPaths = loadPaths.filter(({ path, directory, pluginRoot }) => {
    if (entry.matches(path)) return true;
    // An entry can name a bundled plugin by its SKILL.md or its manifest.
    if (rule.id === 'bundled-plugin' && pluginRoot !== undefined) {
      return ['SKILL.md', PLUGIN_MANIFEST].some((name) => entry.matches(joinPath(pluginRoot, name)));
    }
    // Match a bundled resource by its path under the load path, and an external script by its own path.
    if (directory !== null && isWithinDirectory(file, directory)) {
      return entry.matches(joinPath(getDirname(path), file.slice(directory.length + 1)));
    }
    return file !== owner.path && entry.matches(file);
  });
  if (matchedLoadPaths.length === loadPaths.length) return 'all';
  return matchedLoadPaths.length > 0 || entry.matches(file) ? 'some' : undefined;
}

const formatEntryName = ({ rule }: IgnoreEntry): string => `The \`ignore\` entry for ${quoteText(rule)}`;

/** Returns why the matching `entry` does not suppress the diagnostic, or undefined if it does. */
function findRejectionReason(
  entry: IgnoreEntry,
  match: 'all' | 'some',
  { owner }: LocatedDiagnostic,
  today: string,
): string | undefined {
  if (match === 'some' && owner) {
    return `does not match every path that loads ${quoteText(getDisplayName(owner))}, such as ${quoteText(owner.loadPaths[0].path)}`;
  }
  return hasExpired(entry, today) ? `expired on ${entry.until ?? ''}` : undefined;
}

/**
 * Returns whether an `ignore` entry suppresses `located`, with a note for each entry that matches but does not apply.
 */
export function evaluateIgnoreEntries(
  located: LocatedDiagnostic,
  config: Config,
  today: string,
): { isIgnored: boolean; notes: string[] } {
  const policyEntries = config.enforced?.config.ignore ?? [];
  const notes: string[] = [];
  for (const entry of [...policyEntries, ...config.ignore]) {
    const match = matchIgnoreEntry(entry, located);
    if (!match) continue;
    const reason =
      isEnforced(located, config) && !policyEntries.includes(entry)
        ? "does not apply to what the organisation's policy enforces"
        : findRejectionReason(entry, match, located, today);
    if (reason === undefined) return { isIgnored: true, notes: [] };
    notes.push(`${formatEntryName(entry)} ${reason}.`);
  }
  return { isIgnored: false, notes };
}

/**
 * Returns a note for each `ignore` entry that matches none of `locatedDiagnostics`, which must cover the entire
 * repository. Skips change and policy rules, which a full scan does not exercise.
 */
export function listUnusedIgnoreNotes(locatedDiagnostics: readonly LocatedDiagnostic[], { ignore }: Config): string[] {
  const canDetectUnused = (entry: IgnoreEntry): boolean =>
    RULES.some(({ id, scope }) => id === entry.rule && scope !== 'change' && scope !== 'policy');
  const diagnosticsByRule = Map.groupBy(ignore.length > 0 ? locatedDiagnostics : [], ({ rule }) => rule.id);
  return ignore
    .filter(
      (entry) =>
        canDetectUnused(entry) &&
        !diagnosticsByRule.get(entry.rule)?.some((located) => matchIgnoreEntry(entry, located)),
    )
    .map((entry) => {
      const subject = entry.subject === undefined ? '' : ` on ${quoteText(entry.subject)}`;
      const pathSuffix = entry.matches.glob === '**' ? '' : ` in ${quoteText(entry.matches.glob)}`;
      return `${formatEntryName(entry)}${subject}${pathSuffix} matches no finding.`;
    });
}
