import { describe, expect, test } from '@jest/globals';
import { buildPathIndex, TreeSearch } from '../../src/hosts/discovery/search.ts';
import { Discovery } from '../../src/hosts/discovery/discover.ts';
import { discoverProjectFiles, getAnchorName } from '../../src/hosts/discovery/patterns.ts';
import { createCommandExtractor } from '../../src/hosts/extractors/setting-capability.ts';
import { createFileContext } from '../../src/hosts/formats.ts';
import { extractKeys, HARMLESS } from '../../src/hosts/key-table.ts';
import { HOSTS } from '../../src/hosts/registry.ts';
import { Tree } from '../../src/snapshot/tree.ts';
import { createMemorySnapshot } from '../support/engine.js';

const createTree = (files) => Tree.fromSnapshot(createMemorySnapshot(files));

test.each(Object.entries(HOSTS))('each file spec of %s has a distinct kind and part', (id, host) => {
  expect(host.id).toBe(id);
  expect(new Set(host.files.map(({ kind, part }) => `${kind} ${part}`)).size).toBe(host.files.length);
});

test.each([
  ['.claude/skills/s/SKILL.md', 'claude-code'],
  ['web/.claude/settings.json', 'claude-code'],
  ['skills/s/SKILL.md', 'claude-code'],
  ['.agents/skills/s/SKILL.md', 'codex'],
  ['.cursor/skills/s/SKILL.md', 'cursor'],
  ['.gemini/skills/s/SKILL.md', 'gemini'],
  ['.github/skills/s/SKILL.md', 'copilot'],
  ['.opencode/skill/s/SKILL.md', 'opencode'],
])('%s has one load path, whose host is %s', async (path, host) => {
  const files = new Discovery(await createTree({ [path]: '' })).discoverFiles(() => 'unreadable', []);
  expect(files).toMatchObject([{ path, loadPaths: [{ host }] }]);
});

test("a dangling symlink in place of another host's directory is not discovered", async () => {
  const tree = await createTree({ '.codex': { symlink: 'absent' } });
  expect(new Discovery(tree).discoverFiles(() => 'unreadable', [])).toEqual([]);
});

describe('patterns', () => {
  async function listMatches(patterns, files) {
    const search = new TreeSearch(await createTree(files));
    const pathIndex = buildPathIndex(search, patterns.map(getAnchorName));
    discoverProjectFiles({ search, pathIndex }, [{ id: 'codex', files: [{ kind: 'settings', patterns }] }]);
    return search
      .listFiles()
      .flatMap(({ loadPaths }) => loadPaths.map(({ path, project, placement }) => [path, project, placement]));
  }

  test('a literal pattern matches in a project at any depth', async () => {
    expect(await listMatches(['.x/a.json'], { '.x/a.json': '', '.x/b.json': '', 'web/.x/a.json': '' })).toEqual([
      ['.x/a.json', '', 'loaded'],
      ['web/.x/a.json', 'web', 'loaded'],
    ]);
  });

  const HOOK_FILES = { '.x/hooks/a.json': '', '.x/hooks/b.txt': '', '.x/hooks/c/d.JSON': '' };

  test('`*` does not match in a subdirectory', async () => {
    expect(await listMatches(['.x/hooks/*.json'], HOOK_FILES)).toEqual([['.x/hooks/a.json', '', 'loaded']]);
  });

  test('`**` matches in a subdirectory, and an upper-case extension is miscased', async () => {
    expect(await listMatches(['.x/hooks/**/*.json'], HOOK_FILES)).toEqual([
      ['.x/hooks/a.json', '', 'loaded'],
      ['.x/hooks/c/d.JSON', '', 'miscased'],
    ]);
  });

  test('a submodule that hides several patterns is reported once', async () => {
    expect(await listMatches(['.x/a.json', '.x/b.json'], { '.x': { submodule: 'id' } })).toEqual([
      ['.x', '', 'loaded'],
    ]);
  });
});

describe('key tables', () => {
  const COMMAND = { capabilities: createCommandExtractor('at startup') };

  function listSubjects(table, data, basePath) {
    const context = createFileContext({ bytes: Buffer.from(JSON.stringify(data)) }, undefined, 'json');
    return extractKeys(table, context, basePath).capabilities.map(({ subject }) => subject);
  }

  test('present keys are extracted in table order', () => {
    const data = { c: 'three', a: { b: 'one' } };
    expect(listSubjects({ 'a.b': COMMAND, absent: COMMAND, c: COMMAND }, data)).toEqual(['a.b: one', 'c: three']);
  });

  test('`*` matches only the keys without an entry of their own', () => {
    const data = { a: { b: 'one', c: 'two', '*': 'three' } };
    expect(listSubjects({ 'a.b': HARMLESS, 'a.*': COMMAND }, data)).toEqual(['a.c: two', 'a.*: three']);
  });

  test('the empty path matches the value at the base path', () => {
    expect(listSubjects({ '': COMMAND }, { a: ['one'] }, ['a', 0])).toEqual(['a.0: one']);
  });
});
