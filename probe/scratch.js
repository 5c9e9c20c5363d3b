// The temporary directories in which a host runs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Calls `callback` with a new directory that contains `project`, `home`, `tmp` and `outside`, then removes it. */
export async function runInScratchDirectory(callback) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'probe-')));
  try {
    const [project, home, tmp] = ['project', 'home', 'tmp', 'outside'].map((name) => {
      fs.mkdirSync(path.join(root, name));
      return path.join(root, name);
    });
    return await callback({ root, project, home, tmp });
  } finally {
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/**
 * A file is text, `{base64}`, `{symlink}` or `{parts: [[text, repeat]]}`. `expand` substitutes placeholders in text.
 */
export function writeFiles(directory, files, expand = (text) => text) {
  for (const [name, value] of Object.entries(files)) {
    const file = path.join(directory, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (value.symlink) fs.symlinkSync(value.symlink, file);
    else if (value.base64) fs.writeFileSync(file, Buffer.from(value.base64, 'base64'));
    else if (value.parts) fs.writeFileSync(file, value.parts.map(([text, count]) => text.repeat(count)).join(''));
    else fs.writeFileSync(file, expand(value), { mode: value.startsWith('#!') ? 0o755 : 0o644 });
  }
}

export const listFiles = (directory) =>
  fs.readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(directory, entry.name);
    return entry.isDirectory() ? listFiles(file) : file;
  });

/** Lists the files named `marker…`, which the commands of a case create to prove that they ran. */
export const listMarkers = (directory) =>
  listFiles(directory)
    .map((file) => path.basename(file))
    .filter((name) => name.startsWith('marker'))
    .sort();
