import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { coversGrant, doGrantsOverlap } from '../../src/grants/coverage.ts';
import { GrantIndex } from '../../src/grants/grant-index.ts';
import { parseGrant } from '../../src/grants/grant.ts';
import { computeCheckReport, SEEDED_RUN_OPTIONS } from '../support/engine.js';

const createRuleArbitrary = (tools, prefixes, fragments, separator) =>
  fc
    .tuple(
      fc.constantFrom(...tools),
      fc.constantFrom(...prefixes),
      fc.array(fc.constantFrom(...fragments), { minLength: 1, maxLength: 3 }),
    )
    .map(([tool, prefix, parts]) => `${tool}(${prefix}${parts.join(separator)})`);
const RULES = {
  command: createRuleArbitrary(
    ['Bash', 'Bash', 'Monitor'],
    ['tool ', 'tool ', '"tool" ', 'other ', 'timeout 5 tool ', '/bin/tool ', 'A=1 tool ', '* '],
    ['*', '*', 'build', 'bui*', '*uild', 'build:*', '&& other', '| tool'],
    ' ',
  ),
  path: createRuleArbitrary(
    ['Edit', 'Edit', 'Read'],
    ['', '', './', '/', '~/', '//'],
    ['**', '*', 'source', 'sour?e', '[st]ource', '*.json', 'data.json', 'data.*', 'data.yaml', '.claude'],
    '/',
  ),
  name: fc.oneof(
    createRuleArbitrary(['WebFetch'], ['domain:'], ['*', 'docs', 'example', 'test'], '.'),
    createRuleArbitrary(['Skill'], [''], ['*', 'deploy', ':*', 'test'], ''),
    fc.constantFrom('mcp__docs', 'mcp__docs__*', 'mcp__docs__read', 'mcp__other__read', 'Skill', 'Bash', 'Edit'),
  ),
};

test.each(Object.keys(RULES))('an index of %s rules agrees with a comparison of every pair', async (kind) => {
  const grantList = fc.array(RULES[kind].map(parseGrant), { minLength: 20, maxLength: 30 });
  const coverageResults = new Set();
  await fc.assert(
    fc.property(grantList, grantList, (grants, queries) => {
      const index = new GrantIndex(grants);
      const listPositions = (matches) => Array.from(matches, (grant) => grants.indexOf(grant)).sort((a, b) => a - b);
      const actual = queries.map((query) => [
        index.coversGrant(query),
        listPositions(index.listCoveringGrants(query)),
        listPositions(index.generateOverlappingGrants(query)),
      ]);
      const expected = queries.map((query) => [
        coversGrant(grants, query),
        listPositions(grants.filter((grant) => coversGrant([grant], query))),
        listPositions(grants.filter((grant) => doGrantsOverlap(grant, query))),
      ]);
      expect(actual).toEqual(expected);
      for (const [isCovered] of actual) coverageResults.add(isCovered);
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 40 },
  );
  expect(coverageResults.size).toBe(2);
});

test('replacing 3,000 allow rules and 3,000 deny rules reports every change', async () => {
  const listRules = (name) => Array.from({ length: 3000 }, (_, index) => `WebFetch(domain:*.${name}${index}.test)`);
  const createFiles = (name) => ({
    '.claude/settings.json': JSON.stringify({ permissions: { allow: listRules(name), deny: listRules(`no-${name}`) } }),
  });
  const { permissionChanges } = await computeCheckReport(createFiles('new'), { base: createFiles('old') });
  const { widened, narrowed } = Object.groupBy(permissionChanges, ({ direction }) => direction);
  expect([widened.length, narrowed.length]).toEqual([6000, 6000]);
});
