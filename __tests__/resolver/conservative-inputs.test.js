import { describe, expect, test } from '@jest/globals';
import { computeApprovalDigest } from '../../src/github/approval/digest.ts';
import { formatMarkdown } from '../../src/reporters/markdown.ts';
import { createConfigFixture, createGrantFixture, createSettingsFixture, OTHER_SKILL } from '../support/builders.js';
import { computeCheckOutcome, computeCheckReport, createMemorySnapshot, listNewRuleIds } from '../support/engine.js';
import { createHookFixture, createStubFiles, formatPackageJson } from '../support/inputs.js';

/** Returns the new rule ids after appending a line to the file at `path`. */
async function listRulesAfterEdit(files, path, options) {
  const base = { [path]: '\n', ...files };
  return listNewRuleIds(await computeCheckReport({ ...base, [path]: `${base[path]}\n` }, { base, ...options }));
}

const BLOCKED = ['automatic-script-changed'];
const DYNAMIC_HOOK = {
  ...createHookFixture('python3 tools/hooks/run.py'),
  ...OTHER_SKILL,
  'tools/hooks/run.py': 'import json, subprocess, checks\nsubprocess.run(find("jobs/notify.py", "sync-data"))\n',
};

describe('a command with an unresolved reference', () => {
  test.each([
    ['tools/hooks/rules.json', BLOCKED],
    ['tools/hooks/handlers/edit.rb', BLOCKED],
    ['Tools/Hooks/other.py', BLOCKED],
    ['.claude/lib/shared.py', BLOCKED],
    ['scripts/jobs/notify.py', BLOCKED],
    ['scripts/checks.py', BLOCKED],
    ['tools/hooks/README.md', []],
    ['tools/release.sh', []],
    ['.claude/skills/t/scripts/tag.py', []],
    ['src/notify.py', []],
    ['src/json.py', []],
  ])('an edit to %s gives %j', async (path, expectedRules) =>
    expect(await listRulesAfterEdit(DYNAMIC_HOOK, path)).toEqual(expectedRules),
  );

  test('an edit to an executable that the script names blocks', async () =>
    expect(await listRulesAfterEdit({ ...DYNAMIC_HOOK, 'bin/sync-data': '#!/bin/sh\n' }, 'bin/sync-data')).toEqual(
      BLOCKED,
    ));

  test('an edit behind a symlink in its directory blocks', async () => {
    const files = { ...DYNAMIC_HOOK, 'tools/hooks/shared': { symlink: '../../shared' } };
    expect(await listRulesAfterEdit(files, 'shared/a.py')).toEqual(BLOCKED);
  });

  test('an edit to a skill script passes where .claude/skills is a symlink', async () => {
    const files = {
      '.claude/skills': { symlink: '../.agents/skills' },
      '.agents/skills/t/SKILL.md': OTHER_SKILL['.claude/skills/t/SKILL.md'],
    };
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'sh "$SCRIPT"' }] }] };
    const project = { ...files, ...createSettingsFixture({ hooks }) };
    expect(await listRulesAfterEdit(project, '.agents/skills/t/scripts/tag.py')).toEqual([]);
    expect(await listRulesAfterEdit(project, '.claude/lib/shared.py')).toEqual(BLOCKED);
  });

  test('a script that a Taskfile only names adds its directory, but no subdirectory', async () => {
    const files = {
      ...createHookFixture('task lint'),
      'Taskfile.yml': 'tasks: { lint: { cmds: [echo] }, verify: { cmds: [sh sdk/verify.sh] } }\n',
      'sdk/verify.sh': 'generate-client\n',
    };
    expect(await listRulesAfterEdit(files, 'sdk/helper.sh')).toEqual(BLOCKED);
    expect(await listRulesAfterEdit(files, 'sdk/client/client.go')).toEqual([]);
    expect(await listRulesAfterEdit(files, 'sdk/openapi.json')).toEqual([]);
  });

  test.each([
    ['rollup -c rollup.config.mjs', 'rollup.config.mjs', BLOCKED],
    ['cd packages/a && rollup -c rollup.config.mjs', 'packages/a/rollup.config.mjs', []],
    ['cd packages/a && eslint .', 'packages/a/eslint.config.mjs', BLOCKED],
  ])('under %s, an edit to %s gives %j', async (command, path, expectedRules) =>
    expect(await listRulesAfterEdit(createHookFixture(command), path)).toEqual(expectedRules),
  );

  test('adding or deleting a file in its directory blocks', async () => {
    const extendedFiles = { ...DYNAMIC_HOOK, 'tools/hooks/new.py': '\n' };
    expect(listNewRuleIds(await computeCheckReport(extendedFiles, { base: DYNAMIC_HOOK }))).toEqual(BLOCKED);
    expect(listNewRuleIds(await computeCheckReport(DYNAMIC_HOOK, { base: extendedFiles }))).toEqual(BLOCKED);
  });

  test('a script in the repository root does not make the repository an input', async () => {
    const files = { ...createHookFixture('sh run.sh'), 'run.sh': 'sh "$NEXT"\n' };
    expect(await listRulesAfterEdit(files, 'src/a.js')).toEqual([]);
  });

  test('an injected command of an unchanged skill has conservative inputs too', async () => {
    const files = { ...createGrantFixture('Bash(sh tools/a.sh)', '!`sh tools/a.sh`\n'), 'tools/a.sh': 'sh "$NEXT"\n' };
    expect(await listRulesAfterEdit(files, 'tools/b.sh')).toEqual(BLOCKED);
  });

  test('the summary names the reference in the finding', async () => {
    const report = await computeCheckReport({ ...DYNAMIC_HOOK, 'tools/hooks/new.py': '\n' }, { base: DYNAMIC_HOOK });
    expect(formatMarkdown(report)).toMatch(/may be part of .* since the reference `subprocess.run\(find/);
  });
});

test.each([
  ['sh tools/a.sh', 'tools/b.sh', []],
  ['npx -y some-server', '.claude/lib/a.sh', []],
  ['uvx --from ./servers/docs docs', 'servers/docs/main.py', BLOCKED],
  ['uv --directory servers/docs run docs', 'servers/docs/main.py', BLOCKED],
  ['cargo run --manifest-path servers/docs/Cargo.toml', 'servers/docs/src/main.rs', BLOCKED],
  ['cd servers/docs && npm test', 'servers/docs/main.js', []],
  ['cd servers/docs && uv run pytest', 'servers/docs/main.py', []],
  ['echo "export PATH=$PWD/tools:\\$PATH" >> "$CLAUDE_ENV_FILE"', 'tools/git', BLOCKED],
  ['npx eslint src', 'eslint.config.js', BLOCKED],
  ['npx eslint src', 'lint/rule.js', BLOCKED],
  ['npx eslint src', 'web/eslint.config.mjs', BLOCKED],
  ['npx eslint src', 'src/a.js', []],
  ['npx prettier -w .', 'lint/plugin.js', BLOCKED],
  ['npx stylelint a.css', '.stylelintrc.json', []],
  ['npx vitest run', 'vitest.config.ts', BLOCKED],
  ['npx vitest run', 'src/a.test.ts', []],
  ['git commit -m wip', '.husky/pre-commit', BLOCKED],
])('under the hook `%s`, an edit to %s gives %j', async (command, path, expectedRules) => {
  const files = {
    ...createHookFixture(command),
    ...createStubFiles('tools/a.sh servers/docs/Cargo.toml'),
    'eslint.config.js': 'import "./lint/rule.js";\n',
    '.prettierrc': '{ "plugins": ["./lint/plugin.js"] }\n',
  };
  expect(await listRulesAfterEdit(files, path)).toEqual(expectedRules);
});

test.each(['.claude/checks/a.py', '.claude/workflows/a.js'])('an edit to the unanalyzed code %s blocks', async (path) =>
  expect(await listRulesAfterEdit(DYNAMIC_HOOK, path)).toEqual(expect.arrayContaining(BLOCKED)),
);

describe.each(['changed', 'all'])('with the scope `%s`, the approval digest', (scope) => {
  const base = createStubFiles('tools/hooks/rules.json src/a.py');
  async function computeDigest(baseChanges, headChanges) {
    const head = { ...base, ...baseChanges, ...DYNAMIC_HOOK, ...headChanges };
    for (const path of Object.keys(head)) if (head[path] === undefined) delete head[path];
    const outcome = await computeCheckOutcome(head, { base: { ...base, ...baseChanges }, scope });
    expect(outcome.report.verdict).toBe('fail');
    return computeApprovalDigest(outcome, createMemorySnapshot(head));
  }

  test('omits a conservative input that the change does not touch', async () =>
    expect(await computeDigest({ 'tools/hooks/rules.json': '{}' }, { 'src/a.py': 'a' })).toBe(await computeDigest()));

  test('differs for each edit, addition and deletion of a conservative input', async () => {
    const changes = [
      {},
      ...['a', 'b', undefined].map((text) => ({ 'tools/hooks/rules.json': text })),
      { '.claude/a.py': '' },
    ];
    const digests = await Promise.all(changes.map((change) => computeDigest({}, change)));
    expect(new Set(digests).size).toBe(changes.length);
  });
});

describe("a grant's inputs stop at the application", () => {
  const files = {
    ...createSettingsFixture({ permissions: { allow: ['Bash(npm run dev:*)', 'Bash(node report.js)'] } }),
    'package.json': formatPackageJson({ dev: 'node scripts/prepare.js && node lint.js && node server.js' }),
    'scripts/prepare.js': 'import "./shared.js";\nimport "../src/hooks/schema.js";\n',
    'server.js': 'import "./routes.js";\n',
    'report.js': 'import "./models/order.js";\n',
  };
  test.each(['scripts/prepare.js', 'scripts/shared.js', 'lint.js', 'report.js'])('%s is an input', async (path) =>
    expect(await listRulesAfterEdit(files, path)).toEqual(['trusted-script-changed']),
  );
  test.each(['server.js', 'routes.js', 'src/hooks/schema.js', 'models/order.js'])('%s is not', async (path) =>
    expect(await listRulesAfterEdit(files, path)).toEqual([]),
  );
});

describe('project-code', () => {
  const modules = ['a', 'b', 'c', 'd', 'e'].map((name) => `src/${name}.js`);
  const files = {
    ...createHookFixture('node .claude/hooks/stop.js'),
    ...createStubFiles(modules.join(' ')),
    '.claude/hooks/stop.js': modules.map((path) => `import "../../${path}";\n`).join(''),
  };
  const config = createConfigFixture("project-code: ['src/**']");

  test('is offered in the summary if a hook imports the application', async () => {
    const report = await computeCheckReport({ ...files, 'src/a.js': 'run();\n' }, { base: files });
    expect(formatMarkdown(report)).toContain('`project-code: ["src/**"]`');
  });

  test('exempts its files, and the report names it and the imports', async () => {
    const base = { ...files, ...config };
    const report = await computeCheckReport({ ...base, 'src/a.js': 'run();\n' }, { base });
    expect(report.findings).toEqual([]);
    expect(report.unresolved.map(({ line, text, reason }) => [line, text, reason])).toEqual(
      modules.map((path, index) => [index + 1, path, 'project-code']),
    );
    expect(formatMarkdown(report)).toContain('The config marks `src/**` as project code');
  });

  test('has no effect in the change that adds it', async () => {
    const report = await computeCheckReport({ ...files, ...config, 'src/a.js': 'run();\n' }, { base: files });
    expect(listNewRuleIds(report)).toContain('automatic-script-changed');
  });

  test("cannot lift a policy's rule, unless the policy lists it", async () => {
    const policy = 'rules: { automatic-script-changed: error }\n';
    expect(await listRulesAfterEdit({ ...files, ...config }, 'src/a.js', { policy })).toEqual(BLOCKED);
    expect(await listRulesAfterEdit(files, 'src/a.js', { policy: `${policy}project-code: ['src/**']` })).toEqual([]);
  });
});

test('a path in another Unicode normalization form is the same input', async () => {
  const [composedPath, decomposedPath] = ['NFC', 'NFD'].map((form) => 'tools/café.sh'.normalize(form));
  const hook = createHookFixture(`sh ${composedPath}`);
  expect(await listRulesAfterEdit(hook, decomposedPath)).toEqual(BLOCKED);
  expect(await listRulesAfterEdit({ ...hook, [composedPath]: 'echo a\n' }, decomposedPath)).toEqual(BLOCKED);
});

test.each([
  ['node = "26"', 'node = "27.1"', 'pass'],
  ['node = "26"', 'node = "path:./tools/node"', 'fail'],
  ['node = "26"', 'deno = "26"', 'fail'],
  ['run = "1"', 'run = "2"', 'fail'],
])('replacing `%s` with `%s` in mise.toml gives the verdict %s', async (oldLine, newLine, verdict) => {
  const config = '[tools]\nnode = "26"\n\n[tasks.fix]\nrun = "1"\n';
  const base = { ...createHookFixture('mise run fix'), 'mise.toml': config };
  const report = await computeCheckReport({ ...base, 'mise.toml': config.replace(oldLine, newLine) }, { base });
  expect(report.verdict).toBe(verdict);
});
