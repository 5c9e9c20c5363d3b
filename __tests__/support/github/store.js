// The git storage of the mock GitHub server. Every response is derived from a real repository.
import { execFileSync } from 'node:child_process';
import { runGit } from '../project.js';

const ID_BYTES = 20;
const TYPES = { '040000': 'tree', 160000: 'commit' };
const STATUSES = { A: 'added', D: 'removed', M: 'modified', R: 'renamed', T: 'changed' };

const ACCOUNT_DOMAIN = '@users.github.test';

/** Returns the email address by which the server attributes a commit to `login`. */
export const formatEmail = (login) => login + ACCOUNT_DOMAIN;

const findLogin = (email) => (email.endsWith(ACCOUNT_DOMAIN) ? email.slice(0, -ACCOUNT_DOMAIN.length) : undefined);

/** Returns the hunks of `patch`, as the first line and the line count on each side. */
export const parseHunks = (patch = '') =>
  patch.split('\n').flatMap((line) => {
    const match = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (!match) return [];
    const [oldStart, oldCount, start, count] = match.slice(1).map((number) => Number(number ?? 1));
    return [{ oldStart, oldCount, start, count }];
  });

export class GitStore {
  #memo = new Map();
  #objects = new Map();

  constructor(dir) {
    this.dir = dir;
  }

  #tryGit(...args) {
    try {
      return runGit(this.dir, ...args);
    } catch {
      return undefined;
    }
  }

  /** Only for commands whose arguments are object ids, so that the output never changes. */
  #runGitCached(...args) {
    const key = args.join(' ');
    if (!this.#memo.has(key)) this.#memo.set(key, this.#tryGit(...args));
    return this.#memo.get(key);
  }

  resolveCommit(ref) {
    const args = ['rev-parse', '--verify', '-q', `${ref}^{commit}`];
    return /^[0-9a-f]{40,}$/.test(ref) ? this.#runGitCached(...args) : this.#tryGit(...args);
  }

  findMergeBase(a, b) {
    return this.#runGitCached('merge-base', a, b);
  }

  /** Returns the commits from `base` to `head`, oldest first. `authors` has the author's login, then the co-authors'. */
  listCommits(base, head) {
    const format = '--format=%H|%cI|%P|%ce|%ae|%(trailers:key=Co-authored-by,valueonly,separator=|)';
    const lines = this.#runGitCached('log', '--reverse', format, `${base}..${head}`).split('\n').filter(Boolean);
    return lines.map((line) => {
      const [id, committedDate, parents, ...identities] = line.split('|').filter(Boolean);
      const [committer, ...authors] = identities.map((identity) => findLogin(identity.replace(/.*<|>/g, '')));
      return { id, committedDate, parentCount: parents.split(' ').length, committer, authors };
    });
  }

  /** Returns the object id for an `expression` of the form `<commit>:<path>`. */
  resolveObjectId(expression) {
    const [, commit, path] = /^(\w+):(.*)$/s.exec(expression);
    const findChildId = (id, name) => this.readDirectory(id)?.find((entry) => entry.path === name)?.sha;
    return path.split('/').filter(Boolean).reduce(findChildId, this.#resolveRootTree(commit));
  }

  /** Returns the entries of a tree or a commit. Recursion stops after exceeding `limit` entries. */
  listTreeEntries(id, { recursive, limit }) {
    const root = this.readDirectory(this.#resolveRootTree(id));
    if (!root || !recursive) return root;
    const entries = [];
    const walkDirectory = (directoryEntries, prefix) => {
      for (const entry of directoryEntries) {
        if (entries.length > limit) return;
        entries.push({ ...entry, path: prefix + entry.path });
        if (entry.type === 'tree') walkDirectory(this.readDirectory(entry.sha), `${prefix}${entry.path}/`);
      }
    };
    walkDirectory(root, '');
    return entries;
  }

  readDirectory(id) {
    const object = this.#findObject(id);
    if (object?.type !== 'tree') return undefined;
    object.entries ??= this.#parseTree(object.bytes);
    return object.entries;
  }

  readBlob(id) {
    const object = this.#findObject(id);
    return object?.type === 'blob' ? object.bytes : undefined;
  }

  #resolveRootTree(id) {
    const object = this.#findObject(id);
    return object?.type === 'commit' ? /^tree (\w+)/.exec(object.bytes.toString())[1] : id;
  }

  #parseTree(bytes) {
    const entries = [];
    for (let offset = 0; offset < bytes.length;) {
      const [space, end] = [bytes.indexOf(32, offset), bytes.indexOf(0, offset)];
      const mode = bytes.toString('latin1', offset, space).padStart(6, '0');
      offset = end + 1 + ID_BYTES;
      const [type, sha] = [TYPES[mode] ?? 'blob', bytes.toString('hex', end + 1, offset)];
      const size = type === 'blob' ? this.readBlob(sha).length : undefined;
      entries.push({ path: bytes.toString('utf8', space + 1, end), mode, type, sha, size });
    }
    return entries;
  }

  #findObject(id) {
    if (id && !this.#objects.has(id)) this.#loadObjects();
    return this.#objects.get(id);
  }

  #loadObjects() {
    const options = { cwd: this.dir, maxBuffer: 1 << 30 };
    const output = execFileSync('git', ['cat-file', '--batch-all-objects', '--batch', '--unordered'], options);
    for (let offset = 0; offset < output.length;) {
      const start = output.indexOf('\n', offset) + 1;
      const [id, type, size] = output.toString('latin1', offset, start - 1).split(' ');
      if (!this.#objects.has(id)) this.#objects.set(id, { type, bytes: output.subarray(start, start + Number(size)) });
      offset = start + Number(size) + 1;
    }
  }

  /** Returns the changed files in GitHub's format. A binary file has no patch. */
  diffCommits(from, to, context = 3) {
    const fields = this.#runGitCached('diff', '-M', '--name-status', '-z', from, to).split('\0');
    const patches = `\n${this.#runGitCached('diff', '-M', `-U${context}`, from, to)}`.split('\ndiff --git ').slice(1);
    const files = [];
    while (fields.length > 1) {
      const status = STATUSES[fields.shift()[0]];
      const previous_filename = status === 'renamed' ? fields.shift() : undefined;
      // Git shows a change of type as a removal and an addition.
      const patch = /\n(@@ .*)/s.exec(patches.splice(0, status === 'changed' ? 2 : 1).at(-1))?.[1];
      files.push({ filename: fields.shift(), previous_filename, status, patch });
    }
    return files;
  }

  /** Maps `line` in commit `from` to its line number in commit `to`. Returns null if the line has changed. */
  trackLine(path, line, from, to) {
    const file = this.diffCommits(from, to, 0).find(
      (changedFile) => (changedFile.previous_filename ?? changedFile.filename) === path,
    );
    if (file && file.status !== 'modified') return null;
    let shift = 0;
    for (const { oldStart, oldCount, count } of parseHunks(file?.patch)) {
      if (line >= oldStart && line < oldStart + oldCount) return null;
      if (line > oldStart) shift += count - oldCount;
    }
    return line + shift;
  }
}
