import { quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import { createServerFile } from '../examples.ts';
import { type CommandOrigin, findPathError, isRepositoryFile } from '../loading/path-errors.ts';
import { listRequiredPaths } from '../loading/required-paths.ts';
import { isForClaudeCode } from '../loading/target-host.ts';
import type { Explanation } from '../loading/unset-variables.ts';
import type { FileRule } from '../rule.ts';

const PLUGIN_BUILD_OUTPUT = /^\$\{CLAUDE_PLUGIN_ROOT\}\/(?:[\w.-]+\/)*(?:dist|build)\/[\w./-]+\.\w+$/;

function findServerError(command: string, origin: CommandOrigin): Explanation | undefined {
  const error = findPathError(command, origin);
  if (error) return error.role === 'data' ? undefined : error;
  // Installing a plugin runs no build.
  const output = listRequiredPaths(command).find(({ path }) => PLUGIN_BUILD_OUTPUT.test(path));
  if (!output || isRepositoryFile(output.path, origin)) return undefined;
  return {
    cause: `${quoteText(output.path)} is not in the repository, and installing a plugin runs no build`,
    help: 'Commit the built file, or publish the server as a package.',
  };
}

const SCRIPT = { 'tools/server.js': "console.error('started');\n" };

export const brokenServer: FileRule = {
  id: 'broken-server',
  group: 'loading',
  scope: 'file',
  requires: ['servers'],
  severity: 'warning',
  summary: "A server's program or script cannot be found as written.",
  rationale:
    "A server starts in the user's project, without a shell, and `cwd` has no effect. A relative path in a plugin therefore misses, and `command` is not split at spaces.",
  remediation: "Start a plugin's path with `${CLAUDE_PLUGIN_ROOT}`, commit the script, and put arguments in `args`.",
  examples: () => ({
    bad: { ...createServerFile({ command: 'node', args: ['server.js'] }), ...SCRIPT },
    good: { ...createServerFile({ command: 'node', args: ['tools/server.js'] }), ...SCRIPT },
  }),
  *check({ artifact, revision: { tree } }) {
    if (!isForClaudeCode(artifact) || artifact.loadPath.isInferred) return;
    for (const { name, command, span, isDropped } of getActiveCapabilities(artifact, 'server')) {
      const error =
        command === undefined || isDropped
          ? undefined
          : findServerError(command, { file: artifact.file, tree, use: 'hook' });
      if (!error) continue;
      const message = `The server ${quoteText(name)} fails to start, because ${error.cause}.`;
      yield { subject: name, span, message, help: error.help };
    }
  },
};
