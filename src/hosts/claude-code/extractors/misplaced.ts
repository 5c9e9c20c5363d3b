// Describes the project files that authors put where Claude Code does not look (mcp-other-places).
import { HOOK_EVENTS } from '../../../core/facts/claude-code.ts';
import { quoteText } from '../../../core/text/strings.ts';
import { addProjectFile } from '../../discovery/patterns.ts';
import { isFile } from '../../discovery/search.ts';
import type { FileSpec } from '../../host.ts';
import type { FileContext } from '../../key-table.ts';

/** `isIntended` confirms from the content that the file is meant for `destination`. */
function createMisplacedSpec(
  location: Pick<FileSpec, 'kind' | 'patterns' | 'format'>,
  destination: string,
  isIntended: (context: FileContext) => boolean,
): FileSpec {
  const spec: FileSpec = {
    ...location,
    part: 'misplaced',
    discover({ search }, match) {
      if (isFile(match.resolvedPath)) addProjectFile(search, spec, match);
    },
    validate: () => undefined,
    diagnose: (context) =>
      isIntended(context)
        ? [
            {
              code: 'misplaced-file',
              subject: 'file',
              message: `Claude Code does not read ${quoteText(context.file.loadPaths[0].path)} by itself.`,
              help: `Move its content to ${destination}.`,
            },
          ]
        : [],
  };
  return spec;
}

export const MISPLACED_FILES: readonly FileSpec[] = [
  createMisplacedSpec(
    { kind: 'mcp', patterns: ['.claude/.mcp.json', '.claude/mcp.json'], format: 'json' },
    '`.mcp.json`, next to the `.claude` directory',
    ({ document }) => Object.keys(document.data.mcpServers ?? {}).length > 0,
  ),
  createMisplacedSpec(
    { kind: 'settings', patterns: ['.claude/hooks.json', '.claude/hooks/hooks.json'], format: 'json' },
    '`hooks` in `.claude/settings.json`',
    ({ document }) => HOOK_EVENTS.some((event) => document.text.includes(`"${event}"`)),
  ),
];
