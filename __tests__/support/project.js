// Creates scratch projects and real git repositories, and runs the bundled command line in them.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(ROOT, 'dist/cli/index.js');
export const SKILL = '.claude/skills/s/SKILL.md';

/** Returns the text of a valid, portable skill. `fields` is additional frontmatter lines. */
export const formatSkillText = (fields = '', body = 'Write the notes.\n', name = 's') =>
  `---\nname: ${name}\ndescription: Summarises a release.\n${fields && `${fields}\n`}---\n${body}`;

/**
 * `file` is text, a Buffer, {base64}, {symlink} or {parts: [[text, repeat]]}. Returns its bytes, or the symlink target.
 */
export function toFileBytes(file) {
  if (file.base64) return Buffer.from(file.base64, 'base64');
  return Buffer.from(file.symlink ?? file.parts?.map(([text, count]) => text.repeat(count)).join('') ?? file);
}

export const isExecutable = (file) => typeof file === 'string' && file.startsWith('#!');

export function writeFiles(dir, files) {
  // Symlinks are written last: Windows creates a file symlink unless the target directory already exists.
  const getWriteOrder = ([, file]) => Number(Boolean(file.symlink));
  for (const [name, file] of Object.entries(files).sort((a, b) => getWriteOrder(a) - getWriteOrder(b))) {
    const target = path.join(dir, name);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    if (file.symlink) fs.symlinkSync(file.symlink, target);
    else fs.writeFileSync(target, toFileBytes(file), { mode: isExecutable(file) ? 0o755 : 0o644 });
  }
}

const scratchDirectories = [];

/** Creates a temporary directory that contains `files`. Call `removeScratchDirectories` in `afterAll`. */
export function createScratchDirectory(files = {}) {
  // The temporary directory is behind a symlink on macOS, and can have an 8.3 short name on Windows.
  const dir = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'skillvet-')));
  scratchDirectories.push(dir);
  writeFiles(dir, files);
  return dir;
}

export function removeScratchDirectories() {
  for (const dir of scratchDirectories.splice(0)) fs.rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}

// The system config of Git for Windows converts line endings and disables symlinks.
const GIT_ENV = { GIT_CONFIG_NOSYSTEM: '1' };
const GIT_SETTINGS = ['user.name=test', 'user.email=test@example.invalid', 'gc.auto=0', 'commit.gpgsign=false'];

export const runGit = (dir, ...args) =>
  execFileSync('git', [...GIT_SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: dir,
    env: { ...process.env, ...GIT_ENV },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    stdio: 'pipe',
  }).trim();

/** Replaces the work tree with `files`, commits it, and returns the commit's id. */
export function commitFiles(dir, files) {
  for (const entry of fs.readdirSync(dir)) if (entry !== '.git') fs.rmSync(path.join(dir, entry), { recursive: true });
  writeFiles(dir, files);
  runGit(dir, 'add', '-Af');
  runGit(dir, 'commit', '-q', '--allow-empty', '-m', 'change');
  return runGit(dir, 'rev-parse', 'HEAD');
}

/** Creates a repository with `base` on `main` and, if given, `head` on the checked-out branch `change`. */
export function createRepository(base, head) {
  const dir = createScratchDirectory();
  runGit(dir, 'init', '-qb', 'main');
  commitFiles(dir, base);
  runGit(dir, 'checkout', '-qb', 'change');
  if (head) commitFiles(dir, head);
  return dir;
}

export const runSkillvet = (cwd, args = [], env = {}) =>
  spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...GIT_ENV, ...env },
  });
