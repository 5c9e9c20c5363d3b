// ncc builds the bundles. These tests use esbuild to compute the expected package list independently.
import { describe, expect, test } from '@jest/globals';
import { build } from 'esbuild';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/project.js';

async function listBundledPackages(name) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [`src/${name}.ts`],
    bundle: true,
    platform: 'node',
    format: 'esm',
    mainFields: ['main'],
    metafile: true,
    write: false,
  });
  const packages = Object.entries(Object.values(metafile.outputs)[0].inputs)
    .filter(([file, { bytesInOutput }]) => bytesInOutput > 0 && file.includes('node_modules/'))
    .map(([file]) => file.split('node_modules/').at(-1).split('/'))
    .map(([first, second]) => (first.startsWith('@') ? `${first}/${second}` : first));
  return new Set(packages);
}

describe.each(['cli', 'action'])('dist/%s/licenses.txt', (name) => {
  const text = fs.readFileSync(path.join(ROOT, 'dist', name, 'licenses.txt'), 'utf8');
  const notices = text.split(/^=== /m).slice(1);
  const getPackageName = (notice) => notice.split(' ')[0];

  test('lists exactly the packages that are bundled', async () => {
    expect(new Set(notices.map(getPackageName))).toEqual(await listBundledPackages(name));
  });

  test('has the text of each licence', () => {
    expect(notices).not.toEqual([]);
    expect(notices.filter((notice) => !/copyright|permission/i.test(notice)).map(getPackageName)).toEqual([]);
  });
});
