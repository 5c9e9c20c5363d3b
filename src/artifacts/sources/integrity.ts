// Compares the files of vendored skills with the hashes in their lock entries.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LIMITS } from '../../core/limits.ts';
import { compareText } from '../../core/text/strings.ts';
import type { FileContent } from '../../snapshot/snapshot.ts';
import type { Tree } from '../../snapshot/tree.ts';
import { listSkillDirectory } from '../skill-directory.ts';
import type { Integrity, Source } from './source.ts';

/** A path relative to the skill's directory, and the content. */
type SkillFile = readonly [name: string, bytes: Buffer];

/** The files that each installer leaves out of its hash. */
const SKIPPED_PATHS: Record<Integrity['algorithm'], RegExp> = {
  'skills-v1': /(?:^|\/)(?:\.git|node_modules)\//,
  'skills-v2': /(?:^|\/)(?:(?:\.git|__pycache__|__pypackages__)\/|metadata\.json$)/,
  dotagents: /(?:^|\/)\.git\//,
  apm: /(?:^|\/)\.git\//,
};

function computeSha256(parts: readonly (string | Buffer)[], encoding: 'hex' | 'base64' = 'hex'): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest(encoding);
}

const normalizeLineEndings = ([name, bytes]: SkillFile): SkillFile => [
  name,
  bytes.includes(0) ? bytes : Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'),
];

function hashSkillsV2(files: readonly SkillFile[]): string {
  const sortedFiles = files.toSorted(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  return computeSha256(
    sortedFiles.map(normalizeLineEndings).flatMap(([name, bytes]) => [`${name}\0${bytes.length}\0`, bytes]),
  );
}

const hashSkillsV1 = (files: readonly SkillFile[]): string =>
  computeSha256(files.toSorted(([a], [b]) => a.localeCompare(b, 'en')).flat());

function hashDotagents(files: readonly SkillFile[]): string {
  const lines = files
    .toSorted(([a], [b]) => compareText(a, b))
    .map(([name, bytes]) => `${name}\0${computeSha256([bytes])}\n`);
  return `sha256-${computeSha256(lines, 'base64')}`;
}

function matchesIntegrity(files: readonly SkillFile[], integrity: Integrity): boolean {
  if (integrity.algorithm === 'apm') {
    const hashes = files
      .map((file) => (isUtf8(file[1]) ? normalizeLineEndings(file) : file))
      .map(([name, bytes]) => [name, computeSha256([bytes])]);
    return isDeepStrictEqual(Object.fromEntries(hashes), integrity.hashes);
  }
  if (integrity.algorithm === 'skills-v2') return hashSkillsV2(files) === integrity.hash;
  // These hash the raw bytes, which a checkout on Windows converts to CRLF.
  const hashFiles = integrity.algorithm === 'skills-v1' ? hashSkillsV1 : hashDotagents;
  return hashFiles(files) === integrity.hash || hashFiles(files.map(normalizeLineEndings)) === integrity.hash;
}

/** Sets `matchesLock` on each of `sources` that has a hash and a skill in `tree`. An unreadable file is a mismatch. */
export async function verifySources(sources: readonly Source[], tree: Tree): Promise<void> {
  const requests = sources.flatMap((source) => {
    const { skill, integrity, origin } = source;
    if (!skill || !integrity || origin.isLocal) return [];
    const directory = listSkillDirectory(tree, { ...skill.file, loadPaths: [skill.loadPath] });
    const paths = [...directory.files].filter(([name]) => !SKIPPED_PATHS[integrity.algorithm].test(name));
    return { source, integrity, paths, isComplete: !directory.isTruncated && directory.unresolvedEntries.length === 0 };
  });
  const contents = new Map<string, FileContent>();
  const realPaths = new Set(requests.flatMap(({ paths }) => paths.map(([, path]) => path)));
  await tree.snapshot.read([...realPaths], LIMITS.fileBytes, (path, content) => contents.set(path, content));
  for (const { source, integrity, paths, isComplete } of requests) {
    const files = paths.map(([name, path]) => [name, contents.get(path)] as const);
    source.matchesLock =
      isComplete &&
      files.every((file): file is SkillFile => Buffer.isBuffer(file[1])) &&
      matchesIntegrity(files, integrity);
  }
}
