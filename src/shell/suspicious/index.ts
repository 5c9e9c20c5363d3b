// Finds commands that run code which a reviewer cannot read, in prose, shell, PowerShell, Python or JavaScript.
import type { Span } from '../../core/text/lines.ts';
import { findEvaluatedSources } from './calls.ts';
import { isOnlyMentioned } from './mentions.ts';
import { findPipedSources, findSavedSources } from './pipes.ts';
import { findCandidateRanges, findPatternMatches, findPayloadSources, type PayloadKind } from './sources.ts';

export interface SuspiciousCommand {
  /** `concealed`: executes decoded text. `remote`: executes a downloaded script. */
  kind: PayloadKind;
  span: Span;
  command: string;
}

const ENCODED_POWERSHELL =
  /\b(?:powershell|pwsh)(?:\.exe)?(?: +[-\w]{1,30}){0,8}? +[-/]e(?:c|n[a-z]{0,12})? +["']?(?:[A-Za-z\d+/]{16,200}|\$\w{1,60})/gi;
const RUN_URL_COMMAND = /\b(?:deno|uv|pipx) run (?:-[\w=,./-]{1,80} ){0,8}https?:\/\/[^\s`"')]{1,300}/g;

/** Returns the commands in source order. Runs in time linear in the length of `text`. */
export function findSuspiciousCommands(text: string): SuspiciousCommand[] {
  const searchRanges = findCandidateRanges(text);
  if (searchRanges.length === 0) return [];
  const sources = findPayloadSources(text, searchRanges);
  const candidates = [
    ...findPatternMatches(text, searchRanges, ENCODED_POWERSHELL, 'concealed'),
    ...findPatternMatches(text, searchRanges, RUN_URL_COMMAND, 'remote'),
    ...(sources.length > 0
      ? [findPipedSources, findEvaluatedSources, findSavedSources].flatMap((findCommands) =>
          findCommands(text, sources),
        )
      : []),
  ].sort((a, b) => a.start - b.start);

  const commands: SuspiciousCommand[] = [];
  for (const candidate of candidates) {
    const { kind, start } = candidate;
    const end = Math.min(candidate.end, text.length);
    if (start < (commands.at(-1)?.span.end ?? 0) || isOnlyMentioned(text, candidate)) continue;
    commands.push({ kind, span: { start, end }, command: text.slice(start, end) });
  }
  return commands;
}
