// Builds the projects that the benchmark runs on.
import glob from 'fast-glob';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { runGit, writeFiles } from '../../__tests__/support/project.js';

const GRANTS = ['', '', '', 'allowed-tools: Bash(git log *) Bash(npm test)\n', 'allowed-tools: Read, Grep, Bash\n'];

/** About 8 KB of prose, lists and shell. */
function generateSkill(index) {
  const generateSection = (number) =>
    `## Step ${number}\n\nCompare release ${index} with the one before it, and note what a user would notice. ` +
    `Keep each note to one sentence.\n\n- Read \`src/part-${number}.ts\` first.\n- Ask when a change is unclear.\n\n` +
    `\`\`\`bash\ngit log --oneline v${number}..HEAD\nnpm run check -- --part ${number}\n\`\`\`\n\n`;
  const description = `Writes the notes for release ${index}. Use when a tag is cut, or someone asks what changed.`;
  const body = Array.from({ length: 30 }, (_, number) => generateSection(number)).join('');
  return `---\nname: generated\ndescription: ${description}\n${GRANTS[index % GRANTS.length]}---\n${body}`;
}

/** One peer aborts on the first file with invalid YAML, so such files are excluded for every tool. */
function hasValidFrontmatter(text) {
  try {
    return typeof parse(/^---\n([^]*?)\n---/.exec(text)[1]).description === 'string';
  } catch {
    return false;
  }
}

/** Returns the text of every SKILL.md under `directory`, or generated skills if it is undefined. */
export function loadSourceSkills(directory) {
  if (!directory) return Array.from({ length: 400 }, (_, index) => generateSkill(index));
  const files = glob
    .sync('**/SKILL.md', { cwd: directory, dot: true, absolute: true, followSymbolicLinks: false })
    .sort();
  const texts = files.map((file) => fs.readFileSync(file, 'utf8')).filter(hasValidFrontmatter);
  if (texts.length === 0) throw new Error(`No SKILL.md with valid frontmatter under ${directory}`);
  return texts;
}

/**
 * Writes `count` skills sampled evenly from `sources`, and returns their mean size in bytes. Each is unique, to prevent
 * cache hits.
 */
export function buildTree(dir, sources, count) {
  const files = {};
  for (let index = 0; index < count; index++) {
    const source = sources[Math.floor((index + 0.5) * Math.max(1, sources.length / count)) % sources.length];
    const name = `skill-${index}`;
    files[`.claude/skills/${name}/SKILL.md`] = `${source.replace(/^name:.*/m, `name: ${name}`)}\nCopy ${index}.\n`;
  }
  writeFiles(dir, files);
  return Object.values(files).reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) / count;
}

/** Commits the tree on `main`, and one edited skill on the checked-out branch. */
export function commitWithOneChange(dir) {
  runGit(dir, 'init', '-qb', 'main');
  runGit(dir, 'add', '-A');
  runGit(dir, 'commit', '-qm', 'base');
  runGit(dir, 'checkout', '-qb', 'change');
  fs.appendFileSync(path.join(dir, '.claude/skills/skill-0/SKILL.md'), 'One more step.\n');
  runGit(dir, 'commit', '-qam', 'change');
}
