// Parses the lock files of skill installers. Loaded only for a repository that has one.
import { isRecord, removeDuplicates } from '../../core/collections.ts';
import type { Span } from '../../core/text/lines.ts';
import { getBasename } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import { listObjectEntries } from '../../hosts/extractors/values.ts';
import { parseJson, type StructuredDocument } from '../../parsers/json/document.ts';
import { parseToml } from '../../parsers/toml.ts';
import { createYamlParser } from '../../parsers/yaml-document.ts';
import type { LockFileName } from './lock-paths.ts';
import {
  createGitOrigin,
  createPackageOrigin,
  createPathOrigin,
  type Origin,
  type SourceEntry,
  toOptionalText,
} from './source.ts';

export interface ParsedLock {
  text: string;
  entries: SourceEntry[];
  /** `cause` is a clause, such as "it is not valid JSON". */
  error?: { cause: string; span?: Span } | undefined;
}

type Fields = Readonly<Record<string, unknown>>;

/** Thrown for valid syntax that does not have the structure of the lock format. */
class LockStructureError extends Error {}

/** Returns the fields of `entry`, whose `key` must be a non-empty string, and the value of `key`. */
function requireField(entry: unknown, key: string, entryName: string): [Fields, string] {
  const value = isRecord(entry) ? toOptionalText(entry[key]) : undefined;
  if (!isRecord(entry) || value === undefined) {
    throw new LockStructureError(`its entry ${quoteText(entryName)} has no ${quoteText(key)}`);
  }
  return [entry, value];
}

function getSkillsLockOrigin({ sourceType, sourceUrl, ref, commit }: Fields, source: string): Origin {
  if (sourceType === 'local') return createPathOrigin(source);
  if (sourceType === 'node_modules') return createPackageOrigin('npm', source);
  // The installer fetches `sourceUrl` if it is set, so `source` must not stand in for it.
  return createGitOrigin(
    toOptionalText(sourceUrl) ?? source,
    ref,
    commit,
    sourceType === 'gitlab' ? 'gitlab.com' : undefined,
  );
}

function listSkillsLockEntries({ data: { version, skills }, getSpan }: StructuredDocument): SourceEntry[] {
  if (!isRecord(skills)) throw new LockStructureError('it has no `skills` object');
  const algorithm = version === 1 ? 'skills-v1' : version === 2 ? 'skills-v2' : undefined;
  return Object.entries(skills).map(([name, entry]) => {
    const [fields, source] = requireField(entry, 'source', name);
    const hash = toOptionalText(fields.computedHash);
    return {
      kind: 'skill',
      name,
      origin: getSkillsLockOrigin(fields, source),
      getSpan: () => getSpan(['skills', name, 'source']),
      integrity: algorithm && hash ? { algorithm, hash: hash.toLowerCase() } : undefined,
    };
  });
}

const SKILL_DIRECTORY = /^(?:[^/]+\/)*?skills\/[^/]+/;

function getApmOrigin(fields: Fields, repository: string): Origin {
  const { source, local_path: localPath, resolved_ref: ref, resolved_commit: commit } = fields;
  if (source === 'local') return createPathOrigin(toOptionalText(localPath) ?? repository);
  const archiveUrl = source === 'registry' ? toOptionalText(fields.resolved_url) : undefined;
  if (archiveUrl === undefined) return createGitOrigin(repository, ref, commit, toOptionalText(fields.host));
  const { name } = createGitOrigin(archiveUrl.replace(/\/versions\/[^/]+\/download$/, ''), undefined);
  return { name, ref: toOptionalText(fields.version), pin: toOptionalText(fields.resolved_hash) };
}

function listApmEntries({ data: { dependencies }, getSpan }: StructuredDocument): SourceEntry[] {
  if (!Array.isArray(dependencies)) throw new LockStructureError('it has no `dependencies` list');
  return dependencies.flatMap((dependency: unknown, index): SourceEntry[] => {
    const [fields, repository] = requireField(dependency, 'repo_url', String(index + 1));
    const origin = getApmOrigin(fields, repository);
    const common = { origin, getSpan: () => getSpan(['dependencies', index, 'repo_url']) };
    const getSkillDirectory = (path: unknown): string | undefined => SKILL_DIRECTORY.exec(String(path))?.[0];
    const hashesByDirectory = Map.groupBy(listObjectEntries(fields.deployed_file_hashes), ([path]) =>
      getSkillDirectory(path),
    );
    const directories = removeDuplicates([
      ...hashesByDirectory.keys(),
      ...[fields.deployed_files].flat().map(getSkillDirectory),
    ]).filter((directory) => directory !== undefined);
    if (directories.length === 0) {
      return [{ ...common, kind: 'package', name: toOptionalText(fields.virtual_path) ?? getBasename(origin.name) }];
    }
    return directories.map((directory) => {
      const hashes = hashesByDirectory
        .get(directory)
        ?.map(([path, hash]) => [path.slice(directory.length + 1), String(hash).replace(/^sha256:/, '')] as const);
      const integrity = hashes && ({ algorithm: 'apm', hashes: Object.fromEntries(hashes) } as const);
      return { ...common, kind: 'skill', name: getBasename(directory), directory, integrity };
    });
  });
}

/** `source` is `owner/repository`, `owner/repository@ref`, `git:<url>` or `path:<directory>`. */
function getDotagentsOrigin(fields: Fields, source: string): Origin {
  if (source.startsWith('path:')) return createPathOrigin(source.slice('path:'.length));
  const [, address = source, inlineRef] = /^([\w.-]+\/[\w./-]+)@(.+)$/.exec(source) ?? [];
  const { resolved_url: url, ref = fields.resolved_ref ?? inlineRef, commit = fields.resolved_commit } = fields;
  return createGitOrigin(toOptionalText(url) ?? address, ref, commit);
}

/** Other tools also use the name `agents.toml`, so a file without `skills` has no entries. */
const listDotagentsManifestEntries = ({ data: { skills }, getSpan }: StructuredDocument): SourceEntry[] =>
  (Array.isArray(skills) ? skills : []).map((entry: unknown, index) => {
    const [, name] = requireField(entry, 'name', String(index + 1));
    const origin = getDotagentsOrigin(...requireField(entry, 'source', name));
    const kind = name === '*' ? 'package' : 'skill';
    return { kind, name, origin, getSpan: () => getSpan(['skills', index, 'source']) };
  });

const listDotagentsLockEntries = ({ data: { skills }, getSpan }: StructuredDocument): SourceEntry[] =>
  listObjectEntries(skills).map(([name, entry]) => {
    const [fields, source] = requireField(entry, 'source', name);
    const hash = toOptionalText(fields.integrity);
    return {
      kind: 'skill',
      name,
      origin: getDotagentsOrigin(fields, source),
      getSpan: () => getSpan(['skills', name, 'source']),
      integrity: hash === undefined ? undefined : { algorithm: 'dotagents', hash },
    };
  });

/** A lock has a line for each installed file, so only the size limit of a JSON file applies. */
const parseYamlLock = createYamlParser(Infinity);

const LOCK_FORMATS: Record<
  LockFileName,
  [(bytes: Buffer) => StructuredDocument, (lock: StructuredDocument) => SourceEntry[]]
> = {
  'skills-lock.json': [parseJson, listSkillsLockEntries],
  'apm.lock.yaml': [parseYamlLock, listApmEntries],
  'agents.lock': [parseToml, listDotagentsLockEntries],
  'agents.toml': [parseToml, listDotagentsManifestEntries],
};

/** Parses the lock file at `path`. A file with an error has no entries. */
export function parseLockFile(path: string, bytes: Buffer): ParsedLock {
  const [parseDocument, listEntries] = LOCK_FORMATS[getBasename(path) as LockFileName];
  const document = parseDocument(bytes);
  const { text, limitError } = document;
  const error = limitError === undefined ? document.error : { cause: `it ${limitError}` };
  try {
    return { text, entries: error ? [] : listEntries(document), error };
  } catch (thrown) {
    if (!(thrown instanceof LockStructureError)) throw thrown;
    return { text, entries: [], error: { cause: thrown.message } };
  }
}
