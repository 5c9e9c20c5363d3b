import { expect, test } from '@jest/globals';
import Ajv from 'ajv';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { parseConfig } from '../../src/config/parse.ts';
import { RULES } from '../../src/rules/index.ts';
import { readJson } from '../support/engine.js';
import { ROOT } from '../support/project.js';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  'SECURITY.md',
  ...fs
    .readdirSync(path.join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const readPage = (page) => fs.readFileSync(path.join(ROOT, page), 'utf8');
const RULE_IDS = RULES.map(({ id }) => id);
const matchesSchema = new Ajv({ validateFormats: false }).compile(readJson('skillvet.schema.json'));

const CONFIGS = PAGES.flatMap((page) =>
  [...readPage(page).matchAll(/```yaml\n(# \.github\/skillvet\.yml\n[^]*?)```/g)].map(([, text]) => [page, text]),
);

test.each(CONFIGS)('a config in %s passes the parser and the JSON Schema', (_, text) => {
  expect(parseConfig(text, RULE_IDS).configErrors).toEqual([]);
  expect(matchesSchema(parse(text))).toBe(true);
});

test('the JSON Schema rejects an unknown key or rule', () => {
  expect([{ portabilty: 'off' }, { rules: { nope: 'off' } }].map((config) => matchesSchema(config))).toEqual([
    false,
    false,
  ]);
});

const FENCED_CODE = /(`{3,})[^]*?\1/g;
const LOCAL_LINK = /\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g;
const NOT_IN_ANCHOR = /[^\p{L}\p{N}_ -]/gu;
const NPM_RUN = /npm run (?:-s )?([\w:-]+)/g;

const readPageWithoutCode = (page) => readPage(page).replace(FENCED_CODE, '');

/** Returns the anchors that GitHub generates for the headings of `page`. */
const listHeadingAnchors = (page) =>
  [...readPageWithoutCode(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title.toLowerCase().replace(NOT_IN_ANCHOR, '').replaceAll(' ', '-'),
  );

test.each(PAGES)('the links in %s resolve to an existing file and heading', (page) => {
  const brokenLinks = [...readPageWithoutCode(page).matchAll(LOCAL_LINK)].filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    return !fs.existsSync(path.join(ROOT, target)) || (anchor && !listHeadingAnchors(target).includes(anchor));
  });
  expect(brokenLinks.map(([link]) => link)).toEqual([]);
});

test('the scripts and paths that CONTRIBUTING.md names exist', () => {
  const text = readPage('CONTRIBUTING.md');
  const scripts = [...text.matchAll(NPM_RUN)].map(([, name]) => name);
  const paths = [...text.matchAll(/`((?:src|__tests__|\.ci|\.github)\/[^`<]*)`/g)].map(([, file]) => file);
  expect(Object.keys(readJson('package.json').scripts)).toEqual(expect.arrayContaining(scripts));
  expect(paths.filter((file) => !fs.existsSync(path.join(ROOT, file)))).toEqual([]);
});
