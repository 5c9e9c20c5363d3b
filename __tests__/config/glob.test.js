import { expect, test } from '@jest/globals';
import { compileGlob } from '../../src/config/glob.ts';

test.each([
  ['apps/(web)', 'apps/(web)/a.md', true],
  ['apps/(web)', 'apps/web/a.md', false],
  ['apps/\\(web\\)', 'apps/(web)/a.md', true],
  ['**/(.)photo/*.md', 'app/@modal/(.)photo/a.md', true],
  ['apps/*(old)', 'apps/web (old)/a.md', true],
  ['apps/(web', 'apps/(web/a.md', true],
  ['apps/@(web|api)', 'apps/api/a.md', true],
  ['apps/{(web),api}', 'apps/(web)/a.md', true],
  ['app/[id]', 'app/[id]/a.md', true],
  ['app/[[...slug]]/**', 'app/[[...slug]]/a.md', true],
  ['app/(shop)/[...slug]', 'app/(shop)/[...slug]/a.md', true],
  ['v[0-9]', 'v1/a.md', true],
  ['c++/$a', 'c++/$a/a.md', true],
  ['./tests/', 'tests/.claude/a.md', true],
  ['tests', 'tests-old/a.md', false],
  ['!tests', 'src/a.md', false],
])('glob %s matches %s: %s', (glob, path, expected) => {
  expect(compileGlob(glob)(path)).toBe(expected);
});
