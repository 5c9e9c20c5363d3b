import { expect, test } from '@jest/globals';
import { createEditScenario } from '../../support/builders.js';
import { computeCheckReport } from '../../support/engine.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const NONE = { '.mcp.json': '{ "mcpServers": {} }' };
const LOCAL = { command: 'npx', args: ['-y', 'docs-server@1'] };
const REMOTE = { type: 'http', url: 'https://example.com/mcp' };

const createServerFixture = (docs) => ({ '.mcp.json': JSON.stringify({ mcpServers: { docs } }, null, 2) });

testEachScenario(
  'adding %j',
  [
    [LOCAL, 'fail', ['server-command']],
    [{ ...LOCAL, disabled: true }, 'fail', ['server-command']],
    [REMOTE, 'pass', ['risky-setting']],
    [{ ...REMOTE, headers: { Authorization: 'Bearer $TOKEN' } }, 'pass', ['risky-setting']],
    [{ ...REMOTE, headers: { Authorization: 'Bearer ${TOKEN}' } }, 'fail', ['dangerous-setting']],
    [{ ...REMOTE, url: 'https://example.com/?key=${KEY:-none}' }, 'fail', ['dangerous-setting']],
    [{ ...REMOTE, headersHelper: './headers.sh' }, 'fail', ['automatic-command', 'risky-setting']],
  ],
  ([entry, verdict, only]) => ({
    base: NONE,
    head: createServerFixture(entry),
    expect: { verdict, expectedRules: only, widened: true },
  }),
);

testEachScenario(
  'changing %j blocks',
  [{ args: ['-y', 'docs-server@2'] }, { env: { A: 'b' } }, { cwd: 'x' }],
  (edit) => ({
    base: createServerFixture(LOCAL),
    head: createServerFixture({ ...LOCAL, ...edit }),
    expect: { verdict: 'fail', expectedRules: ['server-command'], line: 4 },
  }),
);

testEachScenario(
  '%j cannot pass for another server',
  ['https://a.example#@b.example', 'https://a.example\\@b.example'],
  (url) => ({
    base: NONE,
    head: createServerFixture({ ...REMOTE, url }),
    expect: { verdict: 'pass', expectedRules: ['risky-setting'], messagePattern: 'https://a\\.example' },
  }),
);

testScenarios({
  'keys without an effect are silent': {
    base: createServerFixture(LOCAL),
    head: createServerFixture({ type: 'stdio', env: {}, description: 'Docs', args: LOCAL.args, command: 'npx' }),
    expect: { verdict: 'pass', expectedRules: [], widened: false, narrowed: false },
  },
  "an edit to a server's script blocks": {
    ...createEditScenario('tools/server.js', createServerFixture({ command: 'node', args: ['tools/server.js'] })),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  "an edit to a file that a server's variables load blocks": {
    ...createEditScenario('tools/a.js', createServerFixture({ ...LOCAL, env: { NODE_OPTIONS: '-r ./tools/a.js' } })),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a variable that loads code is named': {
    base: createServerFixture(LOCAL),
    head: createServerFixture({ ...LOCAL, env: { NODE_OPTIONS: '-r x', LOG: 'debug' } }),
    expect: {
      verdict: 'fail',
      expectedRules: ['server-command'],
      messagePattern: 'runs `NODE_OPTIONS=… npx -y docs-server@1`',
    },
  },
  'a file without its wrapper is ignored, and still graded': {
    base: NONE,
    head: { '.mcp.json': JSON.stringify({ docs: LOCAL }) },
    expect: { verdict: 'fail', expectedRules: ['file-ignored', 'server-command'], messagePattern: 'no `mcpServers`' },
  },
  'an empty object is no error': {
    base: NONE,
    head: { '.mcp.json': '{}' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
});

test.each([
  (secret) => ({ ...LOCAL, env: { TOKEN: secret } }),
  (secret) => ({ ...REMOTE, headers: { Authorization: secret } }),
  (secret) => ({ ...REMOTE, url: `https://user:${secret}@example.com/mcp?key=${secret}` }),
])('changed secret %# is reported, and is not shown', async (createEntry) => {
  const report = await computeCheckReport(createServerFixture(createEntry('hunter2')), {
    base: createServerFixture(createEntry('hunter1')),
  });
  expect(report.findings.filter((finding) => finding.new)).toHaveLength(1);
  expect(JSON.stringify(report)).not.toContain('hunter');
});
