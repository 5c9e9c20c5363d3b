import { describe, expect, test } from '@jest/globals';
import { createStubFiles, formatPackageJson, isChangeBlocked, testCommands } from '../support/inputs.js';

describe('the scripts of a workspace', () => {
  testCommands(
    {
      ...createStubFiles('a.sh web/a.sh web/src/app.js'),
      'package.json': formatPackageJson(
        {
          lint: 'true',
          all: 'npm run lint && ./a.sh',
          pretest: 'true',
          test: 'true',
          'fix:a': 'true',
          run: 'sh',
          prepare: 'husky',
        },
        { workspaces: ['web', 'libs/*'], dependencies: { tool: 'file:vendor/tool' } },
      ),
      'web/package.json': formatPackageJson({ lint: './a.sh', build: 'true' }, { name: '@app/site' }),
      'libs/one/package.json': formatPackageJson({ lint: 'true', postinstall: 'true' }, { name: 'one' }),
      'examples/package.json': formatPackageJson({ lint: 'true', postinstall: 'true' }),
      'vendor/tool/package.json': formatPackageJson({ preinstall: 'true' }),
      'turbo.json': '{ "tasks": { "check": { "dependsOn": ["^build"] } } }',
    },
    [
      ['npm run -s lint', 'package.json#lint'],
      ['npm t', 'package.json#test'],
      ['yarn lint --fix', 'package.json#lint'],
      ['bun run lint', 'package.json#lint'],
      ['bun test', ''],
      ['node --run lint', 'package.json#lint'],
      ['corepack pnpm lint', 'package.json#lint'],
      ['pnpm all', 'package.json#all package.json#lint a.sh'],
      ['npm run run -- a.sh', 'package.json#run a.sh'],
      ['npm run "fix:$KIND"', 'package.json#fix:a'],
      ['npx run-s lint "fix:*"', 'package.json#lint package.json#fix:a'],
      ['concurrently npm:lint ./a.sh', 'package.json#lint a.sh'],
      ...[
        'cd web && npm run lint',
        'cd web/src && npm run lint',
        'npm --prefix web run lint',
        'npm run lint --prefix=web',
        'npm run lint -w web',
        'npm run lint --workspace @app/site',
        'pnpm -C web lint',
        'pnpm --filter site lint',
        'pnpm -F ./web run lint',
        'yarn --cwd web lint',
        'yarn workspace @app/site lint',
        'bun run --cwd web lint',
        'turbo run lint --filter=@app/site',
      ].map((command) => [command, 'web/package.json#lint web/a.sh']),
      ...['npm run lint --workspaces', 'pnpm -r lint', 'yarn workspaces foreach -A run lint', 'npx turbo lint'].map(
        (command) => [command, 'web/package.json#lint web/a.sh libs/one/package.json#lint'],
      ),
      ['turbo run check', 'web/package.json#build'],
      ['cd web && pnpm -w lint', 'package.json#lint'],
      ['pnpm lint --dir web', 'package.json#lint'],
      ...['npm ci', 'pnpm install --frozen-lockfile', 'yarn', 'bun i'].map((command) => [
        command,
        'package.json#prepare libs/one/package.json#install vendor/tool/package.json#install',
      ]),
      ['cd examples && npm install', 'examples/package.json#install'],
      ['npm ci --ignore-scripts', ''],
      ['npm ls; npm view lint; npm lint', ''],
    ],
  );
});

describe('package manager config files', () => {
  testCommands(
    {
      ...createStubFiles('.pnpmfile.cjs .yarn/yarn.cjs bunfig.toml x.sh web/package.json other/.npmrc'),
      '.npmrc': 'script-shell=./x.sh\n',
      '.yarnrc.yml': 'yarnPath: .yarn/yarn.cjs\n',
      'pnpm-workspace.yaml': 'packages: [web]\n',
      'node_modules/.bin/tidy': '#!/bin/sh\n',
      'package.json': formatPackageJson({ tidy: 'tidy' }),
    },
    [
      ['cd web && npm run lint', '.npmrc x.sh'],
      ['npm run tidy', '.npmrc x.sh package.json#tidy node_modules/.bin/tidy'],
      ['npx tidy', '.npmrc x.sh node_modules/.bin/tidy'],
      ['npx prettier --write .', '.npmrc x.sh'],
      ['pnpm lint', '.npmrc x.sh .pnpmfile.cjs'],
      ['yarn lint', '.npmrc x.sh .yarnrc.yml .yarn/yarn.cjs'],
      ['yarn --version', '.yarnrc.yml .yarn/yarn.cjs'],
      ['bun lint', '.npmrc x.sh bunfig.toml'],
      ['npm --version', ''],
    ],
  );
});

describe('deno task', () => {
  testCommands(
    {
      ...createStubFiles('a.ts'),
      'deno.jsonc':
        '// Tasks.\n{ "tasks": { "a": "deno run a.ts", "b": { "command": "true", "dependencies": ["a"] } } }',
      'package.json': formatPackageJson({ c: 'true' }),
    },
    [
      ['deno task b', 'deno.jsonc#b deno.jsonc#a a.ts'],
      ['deno task c', 'package.json#c'],
    ],
  );
});

const LINT = { lint: 'eslint .' };

test.each([
  ['a new post script', true, { 'package.json': formatPackageJson({ ...LINT, postlint: 'x' }) }],
  ['a removed script', true, { 'package.json': formatPackageJson({}) }],
  ['a new .npmrc', true, { '.npmrc': 'node-options=--require=x\n' }],
  ['a new shell for scripts', true, { 'pnpm-workspace.yaml': 'catalog: { a: 1 }\nscriptShell: x\n' }],
  ['another script', false, { 'package.json': formatPackageJson({ ...LINT, test: 'x' }) }],
  ['a dependency', false, { 'package.json': formatPackageJson(LINT, { dependencies: { a: '2' } }) }],
  ['a version in the catalog', false, { 'pnpm-workspace.yaml': 'catalog: { a: 2 }\n' }],
  ['a whitespace change', false, { 'package.json': `\uFEFF${JSON.stringify({ scripts: LINT })}\r\n` }],
])('%s blocks `pnpm lint`: %s', async (_, expected, edit) => {
  const base = { 'package.json': formatPackageJson(LINT), 'pnpm-workspace.yaml': 'catalog: { a: 1 }\n' };
  expect(await isChangeBlocked('pnpm lint', base, { ...base, ...edit })).toBe(expected);
});
