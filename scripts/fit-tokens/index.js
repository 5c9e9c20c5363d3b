// Fits the token estimator, rewrites src/core/tokens/weights.ts and prints the cross-validated error.
import { writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path/posix';
import { createFitter } from './regression.js';
import { readSamples } from './samples.js';
import { buildTables, toSource } from './tables.js';
import { formatErrorTable, runCrossValidation } from './validation.js';

const SKILL_FOLDS = 10;
// Japanese comes before Chinese, whose characters it also uses.
const LANGUAGES = {
  Japanese: /[\p{sc=Hiragana}\p{sc=Katakana}]/gu,
  Korean: /\p{sc=Hangul}/gu,
  Chinese: /\p{sc=Han}/gu,
  Russian: /\p{sc=Cyrillic}/gu,
};

function detectLanguage({ text }) {
  const getCharacterShare = (name) => (text.match(LANGUAGES[name])?.length ?? 0) / text.length;
  return Object.keys(LANGUAGES).find((name) => getCharacterShare(name) > 0.02) ?? 'Latin';
}

const [path] = process.argv.slice(2);
if (!path) {
  console.error('Usage: npm run fit-tokens -- <calibration.jsonl>');
  process.exit(2);
}

const samples = readSamples(path);
const fitWeights = createFitter(samples);
writeFileSync(new URL('../../src/core/tokens/weights.ts', import.meta.url), toSource(buildTables(fitWeights(samples))));

const filterByKind = (kind) => samples.filter((sample) => sample.kind === kind);
const filterByLanguage = (kind, language) => filterByKind(kind).filter((sample) => detectLanguage(sample) === language);
const groups = {
  'Bodies, Latin script': filterByLanguage('body', 'Latin'),
  'Listing entries, Latin script': filterByLanguage('listing', 'Latin'),
  'Supporting files': filterByKind('resource'),
  ...Object.fromEntries(Object.keys(LANGUAGES).map((name) => [`${name} bodies`, filterByLanguage('body', name)])),
  'All bodies': filterByKind('body'),
  'All listing entries': filterByKind('listing'),
};

const byRepository = runCrossValidation(samples, fitWeights, ({ repository }) => repository);
console.log(`Each repository held out in turn:\n\n${formatErrorTable(groups, byRepository)}\n`);

// Holding out the only repository of a language leaves no training data for it. Translations of a skill share its fold.
const getSkillName = ({ file }) => basename(dirname(file));
const skills = [...new Set(samples.map(getSkillName))].sort();
const bySkill = runCrossValidation(samples, fitWeights, (sample) => skills.indexOf(getSkillName(sample)) % SKILL_FOLDS);
console.log(`Skills held out, in ${SKILL_FOLDS} folds:\n\n${formatErrorTable(groups, bySkill)}`);
