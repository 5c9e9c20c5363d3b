// The hooks of GitHub Copilot, which also reads those in Claude Code's settings.
import type { Capability } from '../capability.ts';
import { createHooksSpec } from '../extractors/translated-hooks.ts';
import { listObjectEntries } from '../extractors/values.ts';
import { extractKeys, type FileContext } from '../key-table.ts';

const COPILOT_COMMAND_KEYS = ['bash', 'exec', 'powershell', 'windows', 'linux', 'osx'];
/** An escape sequence could spell any key. */
const COPILOT_COMMAND_KEY = new RegExp(String.raw`"(?:${COPILOT_COMMAND_KEYS.join('|')})"\s*:|\\u`);
const COPILOT_EVENT = /^[a-z]/;

export const HOOKS_SPEC = createHooksSpec(['command', ...COPILOT_COMMAND_KEYS]);

/**
 * Returns the hooks in Claude Code's settings that only Copilot runs (copilot-claude-settings): those with one of its
 * command keys or event names. `declared` are the capabilities that Claude Code reads from the file.
 */
export function extractCopilotOnlyHooks(context: FileContext, declared: readonly Capability[]): Capability[] {
  const { text, data } = context.document;
  const hasCopilotEvent = listObjectEntries(data.hooks).some(([event]) => COPILOT_EVENT.test(event));
  if (!hasCopilotEvent && !COPILOT_COMMAND_KEY.test(text)) return [];
  const declaredOffsets = new Set(declared.map(({ span }) => span.start));
  return extractKeys({ hooks: HOOKS_SPEC }, context).capabilities.flatMap((capability) => {
    if (capability.kind !== 'hook' || declaredOffsets.has(capability.span.start)) return [];
    const { hook, span, reason } = capability;
    const isCopilotOnly =
      COPILOT_EVENT.test(hook.event) || (hook.type === 'command' && !text.startsWith('"command"', span.start));
    if (!isCopilotOnly) return [];
    return {
      ...capability,
      reason: `${reason}, in Copilot`,
      hook: { ...hook, eventDescription: `${hook.eventDescription} in Copilot` },
    };
  });
}
