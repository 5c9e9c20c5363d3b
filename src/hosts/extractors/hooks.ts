import type { Hook } from '../../parsers/hooks.ts';
import { parseJsonHooks } from '../../parsers/json/hooks.ts';
import type { DeclaredHook } from '../../parsers/skill-document.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import type { HookCapability } from '../capability.ts';
import type { CapabilityExtractor } from '../key-table.ts';

const WINDOWS_SYNTAX = /\$\{?env:|%(?:CLAUDE|PLUGIN|GEMINI|CURSOR|COPILOT)_\w+%|^& |\\[\w-]+\.(?:ps1|cmd|bat)\b/i;

/**
 * Prepends a POSIX translation to a PowerShell or cmd `command`, so that the shell parser finds the scripts that it
 * runs.
 */
export function prependPosixVariant(command: string): string {
  if (!WINDOWS_SYNTAX.test(command)) return command;
  const posixCommand = command
    .replace(/\$(\{?)env:/gi, '$$$1')
    .replace(/%((?:CLAUDE|PLUGIN|GEMINI|CURSOR|COPILOT)_\w+)%/g, '$${$1}')
    .replace(/\\(?=[\w.])/g, '/')
    .replace(/(^|[;"'] ?)& /g, '$1');
  return `${posixCommand}\n${command}`;
}

/** Returns the fields that make up `identity`, and so every one whose edit is reported. May contain secrets. */
export function parseHookFields({ identity, matcher }: Hook): Record<string, unknown> {
  const [event, normalizedMatcher, options] = JSON.parse(identity) as [string, unknown, object];
  return { ...options, event, matcher: (matcher ?? normalizedMatcher) || '*' };
}

export const createHookCapability = ({ span, ...hook }: DeclaredHook): HookCapability => ({
  kind: 'hook',
  key: `hook ${hook.identity}`,
  subject: hook.action,
  risk: 'critical',
  reason: `runs on ${hook.eventDescription} with no grant`,
  trigger: 'automatic',
  span,
  isActive: true,
  analysis: hook.type === 'command' ? analyzeCommand(prependPosixVariant(hook.script)) : undefined,
  hook,
});

/** Extracts the hooks in a map from event names to matcher groups. */
export const extractHooks: CapabilityExtractor = ({ document, path, limits }) =>
  parseJsonHooks(document, path, limits).map((hook) => createHookCapability(hook));
