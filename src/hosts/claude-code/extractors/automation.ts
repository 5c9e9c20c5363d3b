// Describes `.claude/scheduled_tasks.json`, and the workflows and loop prompt that Claude Code may load.
import { isRecord } from '../../../core/collections.ts';
import { redactCredentials } from '../../../core/text/credentials.ts';
import { quoteText, truncateText } from '../../../core/text/strings.ts';
import { stringifyValue } from '../../../parsers/frontmatter/yaml.ts';
import { toCanonicalJson } from '../../../parsers/json/canonical.ts';
import { createDangerousEffect, createSettingCapability } from '../../extractors/setting-capability.ts';
import type { FileSpec } from '../../host.ts';
import type { CapabilityExtractor } from '../../key-table.ts';

/** Claude Code updates these keys itself. */
const TASK_STATE_KEY = /^(?:id|lastFiredAt|createdBy\w*)$/;
const MAX_PROMPT_LENGTH = 200;

/** A task prompts the model in a trusted terminal, where the project's allow rules apply (settings-scheduled-prompt). */
const extractScheduledTasks: CapabilityExtractor = ({ document, path, value, limits }) =>
  limits.truncateItems<unknown>(Array.isArray(value) ? value : [], 'tasks').flatMap((task, index) => {
    if (!isRecord(task)) return [];
    const effect = createDangerousEffect(
      `prompts the model on the schedule ${quoteText(stringifyValue(task.cron))} with no user input, under the project's allow rules`,
      'Remove the file from the repository, or have a maintainer approve the prompt.',
    );
    const definition = Object.entries(task).filter(([key]) => !TASK_STATE_KEY.test(key));
    return createSettingCapability(
      `scheduled task: ${truncateText(redactCredentials(stringifyValue(task.prompt)), MAX_PROMPT_LENGTH)}`,
      effect,
      document.getSpan([...path, index, 'prompt']),
      toCanonicalJson(['task', Object.fromEntries(definition)]),
    );
  });

export const SCHEDULED_TASKS_FILE: FileSpec = {
  kind: 'settings',
  part: 'scheduled-tasks',
  patterns: ['.claude/scheduled_tasks.json'],
  format: 'json',
  keys: { tasks: { capabilities: extractScheduledTasks } },
  reportsUnknownKeys: true,
};

/** Returns the spec of a file that is not analyzed, so that each edit other than to line endings is reported. */
const createUnanalyzedSpec = (part: string, patterns: string[], reason: string, help: string): FileSpec => ({
  kind: 'settings',
  part,
  patterns,
  format: 'text',
  extract: ({ file, document }) => ({
    capabilities: [
      createSettingCapability(
        file.loadPaths[0].path,
        { risk: 'medium', reason, alert: { level: 'unknown', help } },
        { start: 0, end: 0 },
        `${part} ${document.text.replaceAll('\r\n', '\n')}`,
      ),
    ],
  }),
});

export const WORKFLOW_FILE = createUnanalyzedSpec(
  'workflow',
  ['js', 'mjs', 'cjs', 'ts', 'mts'].map((extension) => `.claude/workflows/**/*.${extension}`),
  'is a workflow that Claude Code can run, and skillvet does not analyse its code',
  'Read the code, and the prompts that it gives to agents.',
);

export const LOOP_FILE = createUnanalyzedSpec(
  'loop',
  ['.claude/loop.md'],
  'is the prompt that `/loop` repeats with no further user input, and skillvet does not analyse it',
  "Read the prompt. It runs under the project's allow rules.",
);
