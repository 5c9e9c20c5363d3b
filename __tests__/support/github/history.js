// Builds a bare repository with `git fast-import`, which is fast for any number of files.
import { execFileSync } from 'node:child_process';
import { createScratchDirectory, isExecutable, runGit, toFileBytes } from '../project.js';

function formatFileCommand([path, file]) {
  const mode = file.symlink ? '120000' : isExecutable(file) ? '100755' : '100644';
  const bytes = toFileBytes(file);
  return [Buffer.from(`M ${mode} inline ${path}\ndata ${bytes.length}\n`), bytes];
}

const formatCommitCommand = (branch, files, from = '') => [
  Buffer.from(`commit refs/heads/${branch}\ncommitter test <test@example.invalid> 0 +0000\ndata 0\n${from}`),
  ...Object.entries(files).flatMap(formatFileCommand),
];

/** The branch `change` writes `edit` over `base`. `main` has a later commit, so there are three revisions to read. */
export function createDivergedRepository(base, edit) {
  const history = [
    formatCommitCommand('main', base),
    formatCommitCommand('change', edit, 'from refs/heads/main\n'),
    formatCommitCommand('main', { 'docs/later/note.txt': 'Later.\n' }),
  ];
  const dir = createScratchDirectory();
  runGit(dir, 'init', '-q', '--bare');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: dir, input: Buffer.concat(history.flat()) });
  return dir;
}
