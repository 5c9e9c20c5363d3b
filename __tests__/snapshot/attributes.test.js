// Compares `.gitattributes` parsing and lookup with git.
import { afterAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createAttributeLookup } from '../../src/snapshot/attributes/lookup.ts';
import { parseAttributes } from '../../src/snapshot/attributes/parse.ts';
import { applyCheckoutConversions } from '../../src/snapshot/checkout.ts';
import { createMemorySnapshot, SEEDED_RUN_OPTIONS } from '../support/engine.js';
import { createScratchDirectory, removeScratchDirectories, runGit, writeFiles } from '../support/project.js';

afterAll(removeScratchDirectories);

const createJoinedArbitrary = (parts, maxLength, separator = '') =>
  fc
    .array(fc.constantFrom(...parts), { minLength: 1, maxLength })
    .map((selectedParts) => selectedParts.join(separator));
const sampleWithSeed = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: SEEDED_RUN_OPTIONS.seed, numRuns });

function initUncommittedRepository(files) {
  const dir = createScratchDirectory(files);
  runGit(dir, 'init', '-q');
  return dir;
}

/** Returns the `git check-attr` result for `paths`, as a `path name state` row for each specified attribute. */
function queryGitAttributes(attributesFiles, paths, names) {
  const dir = initUncommittedRepository(attributesFiles);
  runGit(dir, 'add', '-Af');
  const args = ['-c', 'core.ignorecase=false', 'check-attr', '--cached', '-z', '--stdin', ...names];
  const options = { cwd: dir, input: paths.join('\0'), encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 };
  const rows = execFileSync('git', args, options).matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g);
  return Array.from(rows, (row) => row.slice(1).join(' ')).filter((row) => !row.endsWith(' unspecified'));
}

function queryParsedAttributes(attributesFiles, paths, names) {
  const files = Object.entries(attributesFiles).map(([file, text]) => [
    file.replace(/\/?\.gitattributes$/, ''),
    parseAttributes(Buffer.from(text).toString('latin1')),
  ]);
  const lookup = createAttributeLookup(new Map(files), { ignoreCase: false });
  const stateLabels = { true: 'set', false: 'unset' };
  return paths.flatMap((file) => {
    const states = lookup(file);
    const specified = names.filter((name) => states.get(name) !== undefined);
    return specified.map((name) => `${file} ${name} ${stateLabels[states.get(name)] ?? states.get(name)}`);
  });
}

test('a pattern matches the same paths as in git', async () => {
  const fragments = [
    'a',
    'b',
    'é',
    '/',
    '/',
    '*',
    '*',
    '**',
    '**/',
    '/**',
    '?',
    '.md',
    '[ab]',
    '[!a]',
    '[^b]',
    '[a-c]',
  ];
  const edgeCaseFragments = [
    '[]a]',
    '[c-a]',
    '[a-]',
    '[[:alpha:]]',
    '[[:no:]]',
    '[[:a]',
    '[',
    ']',
    '\\',
    '\\a',
    '\\/',
    '!',
    '#',
    '"',
  ];
  const quoted = createJoinedArbitrary([...fragments, ' ', '\\141', '\\\\', '\\"', '\\z'], 3).map(
    (text) => `"${text}"`,
  );
  const patterns = await sampleWithSeed(
    fc.oneof(
      createJoinedArbitrary(fragments, 4),
      createJoinedArbitrary([...fragments, ...edgeCaseFragments], 4),
      quoted,
    ),
    900,
  );
  const names = ['a', 'b', 'c', 'ab', 'a.md', 'é', ']', '-', '[', 'a b', '"', ':', '!'];
  const nested = ['a/a', 'a/b', 'b/a.md', 'ab/b', 'a/b/a', 'a/a/a/b', 'ab/c/a.md', 'é/a'];
  const files = Object.fromEntries(patterns.map((pattern, index) => [`${index}/.gitattributes`, `${pattern} text\n`]));
  const paths = patterns.flatMap((_, index) => [...names, ...nested].map((name) => `${index}/${name}`));

  const expected = queryGitAttributes(files, paths, ['text']);
  expect(expected.length).toBeGreaterThan(1000);
  const formatMatchRow = (row) => `${patterns[parseInt(row)]} matches ${row}`;
  // git 2.52 stopped treating the `**` of `a**/b` as any number of directories.
  const isVersionIndependent = (row) => !/^"?[^*?[]*[^*?[/"]\*\*/.test(patterns[parseInt(row)]);
  expect(queryParsedAttributes(files, paths, ['text']).filter(isVersionIndependent).map(formatMatchRow)).toEqual(
    expected.filter(isVersionIndependent).map(formatMatchRow),
  );
});

test('lines, macros and nested files take precedence as they do in git', async () => {
  const states = ['text', '-text', '!text', 'text=auto', 'eol=crlf', 'eol=lf', 'eol=', '-eol=x', 'binary', '-binary'];
  const attributeList = createJoinedArbitrary(
    [...states, 'm', 'n', '-m', 'm=1', 'ident', 'filter=a=b', 'diff', 'no@name', '#'],
    3,
    ' ',
  );
  const subject = fc.constantFrom('*', '*.md', 'd/*', '/x.md', '[attr]m', '[attr]n', '[attr]binary', '# *', '\uFEFF*');
  const line = fc.tuple(
    fc.constantFrom('', ' '),
    subject,
    fc.constantFrom(' ', '\t'),
    attributeList,
    fc.constantFrom('', '\r'),
  );
  const file = fc
    .array(line, { minLength: 2, maxLength: 6 })
    .map((fileLines) => fileLines.map((lineParts) => lineParts.join('')).join('\n'));
  const names = ['text', 'eol', 'ident', 'filter'];
  const nested = await sampleWithSeed(file, 40);
  const paths = nested.flatMap((_, index) => ['x.md', 'x.sh', 'd/x.md'].map((name) => `${index}/${name}`));
  for (const root of nested.filter((text) => text.includes('[attr]')).slice(0, 12)) {
    const files = Object.fromEntries(nested.map((text, index) => [`${index}/.gitattributes`, text]));
    files['.gitattributes'] = root;
    expect(queryParsedAttributes(files, paths, names)).toEqual(queryGitAttributes(files, paths, names));
  }
});

test('file content equals that of a git checkout, or is unreadable', async () => {
  const endings = [
    'text',
    '-text',
    'text=auto',
    'text=x',
    'crlf',
    '-crlf',
    'crlf=input',
    'eol=crlf',
    'eol=crlf',
    'eol=lf',
  ];
  const encodings = ['UTF-8', 'UTF-16LE', 'utf-16be', 'UTF-16LE-BOM', 'ISO-8859-1', 'IBM037'];
  const attributes = createJoinedArbitrary(
    [...endings, 'ident', ...encodings.map((name) => `working-tree-encoding=${name}`)],
    3,
    ' ',
  );
  const content = createJoinedArbitrary(
    ['a', 'a'.repeat(130), '\n', '\n', '\r\n', '\r', '\0', '\x01', '\x1a', 'é', '$Id: x$'],
    5,
  );
  const cases = await sampleWithSeed(fc.tuple(attributes, content), 400);
  const blobs = Object.fromEntries(cases.map(([, text], index) => [`f${index}`, text]));
  const rules = { '.gitattributes': cases.map(([attributeList], index) => `f${index} ${attributeList}\n`).join('') };

  const [dir, outputDirectory] = [initUncommittedRepository(blobs), createScratchDirectory()];
  runGit(dir, '-c', 'core.autocrlf=false', 'add', '-A');
  writeFiles(dir, rules);
  runGit(dir, 'add', '.gitattributes');
  runGit(dir, '-c', 'core.autocrlf=false', '-c', 'core.eol=lf', 'checkout-index', '-a', `--prefix=${outputDirectory}/`);

  const [actual, expected] = [{}, {}];
  const checkout = await applyCheckoutConversions(createMemorySnapshot({ ...blobs, ...rules }));
  await checkout.read(Object.keys(blobs), Infinity, (name, bytes) => {
    if (bytes === 'unreadable') return;
    const title = JSON.stringify(cases[name.slice(1)]);
    actual[title] = bytes.toString('hex');
    expected[title] = fs.readFileSync(path.join(outputDirectory, name), 'hex');
  });
  expect(Object.keys(actual).length).toBeGreaterThan(300);
  expect(actual).toEqual(expected);
});
