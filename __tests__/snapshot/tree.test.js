import { expect, test } from '@jest/globals';
import { Tree } from '../../src/snapshot/tree.ts';
import { createMemorySnapshot } from '../support/engine.js';

const FILES = { 'a/one.sh': '', 'top.md': '', 'A/Two.sh': '', 'ab/deep/three.sh': '', 'a/four.sh': '' };

test.each([
  ['a/one.sh', { kind: 'file', path: 'a/one.sh' }],
  ['a/two.sh', { kind: 'file', path: 'A/Two.sh', hasCaseMismatch: true }],
  ['A/ONE.sh', { kind: 'file', path: 'a/one.sh', hasCaseMismatch: true }],
  ['AB/Deep', { kind: 'directory', path: 'ab/deep', hasCaseMismatch: true }],
  ['a/three.sh', { kind: 'missing', path: null }],
])('%s resolves as on a case-insensitive file system', async (path, expected) => {
  expect((await Tree.fromSnapshot(createMemorySnapshot(FILES))).resolvePath(path)).toEqual(expected);
});

test('directory listings are complete regardless of file order', async () => {
  const tree = await Tree.fromSnapshot(createMemorySnapshot(FILES));
  expect(['', 'a', 'ab'].map((directory) => tree.listChildren(directory))).toEqual([
    ['A', 'a', 'ab', 'top.md'],
    ['four.sh', 'one.sh'],
    ['deep'],
  ]);
});
