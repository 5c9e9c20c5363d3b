// The declared origin of a vendored skill, a plugin or a marketplace.
import type { Span } from '../../core/text/lines.ts';
import { isAbsoluteOrHomePath } from '../../core/text/paths.ts';
import { normalizeSourceAddress } from '../../core/text/source-address.ts';
import type { LoadPath } from '../../hosts/discovered-file.ts';
import type { ReviewedFile } from '../../hosts/revision.ts';

export interface Origin {
  /** The canonical name, such as `acme/skills`, `git.example.com/a/b`, `npm:a` or `path:./a`. */
  name: string;
  /** The branch, tag or version range. */
  ref?: string | undefined;
  /** The commit, exact version or archive hash that fixes the content. */
  pin?: string | undefined;
  /** The origin is a path in this repository. */
  isLocal?: boolean;
}

/** The hash of a skill's directory, or the hash of each file by its path in that directory. */
export type Integrity =
  | { algorithm: 'skills-v1' | 'skills-v2' | 'dotagents'; hash: string }
  | { algorithm: 'apm'; hashes: Readonly<Record<string, string>> };

/** One entry of a lock file, a manifest, a settings file or a skill's metadata. */
export interface SourceEntry {
  /** A `package` is a dependency whose skills the entry does not name. */
  kind: 'skill' | 'plugin' | 'marketplace' | 'package';
  name: string;
  origin: Origin;
  getSpan: () => Span;
  integrity?: Integrity | undefined;
  /** The skill's directory relative to the lock file, if the entry states it. */
  directory?: string;
}

export interface VendoredSkill {
  file: ReviewedFile;
  loadPath: LoadPath;
}

/** An entry, linked to the files of one revision. */
export interface Source extends SourceEntry {
  /** The file that contains the entry. */
  sourceFile: { path: string; text: string };
  /** The same file if it is reviewed; undefined for a lock file. */
  declaringFile?: ReviewedFile;
  /** Undefined unless the skill is committed. */
  skill?: VendoredSkill | undefined;
  /** Undefined unless the entry has a hash and the skill is committed. */
  matchesLock?: boolean | undefined;
}

const COMMIT_ID = /^(?:[\da-f]{40}|[\da-f]{64})$/i;
const EXACT_VERSION = /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

/** Returns `value` if it is a non-empty string. */
export const toOptionalText = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const createGitOrigin = (address: string, ref: unknown, commit?: unknown, defaultHost?: string): Origin => ({
  name: normalizeSourceAddress(address, defaultHost),
  ref: toOptionalText(ref),
  pin: [commit, ref].map(toOptionalText).find((value) => COMMIT_ID.test(value ?? '')),
});

export const createPathOrigin = (path: string): Origin => ({
  name: `path:${path}`,
  isLocal: !isAbsoluteOrHomePath(path) && !path.split(/[\\/]/).includes('..'),
});

/** A package from another `registry` has that registry in its name, since it is another package. */
export function createPackageOrigin(manager: string, name: string, version?: unknown, registry?: unknown): Origin {
  const [ref, registryUrl] = [toOptionalText(version), toOptionalText(registry)];
  // A version such as `npm:other@1` or a URL installs another package.
  const alias = ref !== undefined && /[:/]/.test(ref) ? `alias:${ref}` : undefined;
  return {
    name: alias ?? `${manager}:${registryUrl ? `${normalizeSourceAddress(registryUrl)}/` : ''}${name.toLowerCase()}`,
    ref,
    pin: EXACT_VERSION.test(ref ?? '') ? ref : undefined,
  };
}
