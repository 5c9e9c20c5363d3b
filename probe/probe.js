// Runs the real hosts and compares their behavior with probe/recordings. See CONTRIBUTING.md.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { isolateProcess } from '../scripts/isolate.js';
import { runClaudeCodeProbe } from './claude-code/index.js';
import { runConfigProbe } from './other-hosts/configs.js';
import { HOSTS } from './other-hosts/hosts.js';
import { runOtherHostProbe } from './other-hosts/index.js';
import { openRecordings } from './recordings.js';

const PROBES = {
  claude: runClaudeCodeProbe,
  ...Object.fromEntries(
    Object.keys(HOSTS).map((id) => [
      id,
      async (...args) => {
        await runOtherHostProbe(id, ...args);
        await runConfigProbe(id, ...args);
      },
    ]),
  ),
};
const USAGE = `usage: npm run probe -- <npm prefix> [--host <id>]... [--only <regex>] [--dir <directory>] [--write]
hosts: ${Object.keys(PROBES).join(', ')}`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    host: { type: 'string', multiple: true, default: Object.keys(PROBES) },
    only: { type: 'string', default: '' },
    dir: { type: 'string', default: fileURLToPath(new URL('recordings', import.meta.url)) },
    write: { type: 'boolean' },
  },
});
if (positionals.length !== 1 || !options.host.every((id) => Object.hasOwn(PROBES, id))) {
  console.error(USAGE);
  process.exit(2);
}

isolateProcess();
const recordings = openRecordings(options);
for (const id of options.host) await PROBES[id](path.resolve(positionals[0], 'node_modules'), recordings);
process.exit(recordings.close());
