import { isRecord } from '../../core/collections.ts';
import { formatList, quoteCommand, quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import { parseServerFields } from '../../hosts/extractors/servers.ts';
import { createServerFile } from '../examples.ts';
import type { FileRule } from '../rule.ts';

/** Omits the values of `env`, which may be secrets. */
function describeEnvironment({ cwd, env }: Record<string, unknown>): string {
  const names = formatList(
    Object.keys(isRecord(env) ? env : {}).map((name) => quoteText(name)),
    10,
  );
  return (
    (typeof cwd === 'string' ? ` Its working directory is ${quoteText(cwd)}.` : '') + (names && ` It sets ${names}.`)
  );
}

export const serverCommand: FileRule = {
  id: 'server-command',
  group: 'permissions',
  scope: 'file',
  requires: ['servers'],
  severity: 'error',
  resolution: 'review',
  securitySeverity: 9,
  summary: 'An MCP or language server starts a program.',
  rationale:
    "The program runs with the user's environment and API key, and needs no grant. Only a terminal session asks first, and only about some servers; `claude -p` never does. A change to its arguments or variables is a new program.",
  remediation: 'Check the program, and pin its version. Then a maintainer approves it once.',
  examples: () => ({
    bad: createServerFile({ command: 'npx', args: ['-y', 'docs-server@latest'] }),
    good: { '.mcp.json': '{ "mcpServers": {} }\n' },
  }),
  *check({ artifact }) {
    for (const server of getActiveCapabilities(artifact, 'server')) {
      const { name, command, subject, key, reason, span } = server;
      if (command === undefined) continue;
      yield {
        subject,
        content: key,
        span,
        message: `The server ${quoteText(name)} ${reason}, and runs ${quoteCommand(command)} with the user's access to files and environment variables.${describeEnvironment(parseServerFields(server))}`,
        help: 'Check the program, and pin its version if it is downloaded. Then have a maintainer approve it.',
      };
    }
  },
};
