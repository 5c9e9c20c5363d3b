// Reads the JSON and YAML files that describe a package.
import { parse as parseYaml, YAMLError } from 'yaml';
import { isRecord } from '../../core/collections.ts';
import { joinPath } from '../../core/text/paths.ts';
import type { Input } from '../../hosts/capability.ts';
import { type StructuredDocument, type JsonPath, parseJson } from '../../parsers/json/document.ts';
import { decodeInput, type ResolverFiles } from '../files.ts';
import { findNearestDirectory } from '../paths.ts';

export const PACKAGE_JSON = 'package.json';
export const PNPM_WORKSPACE = 'pnpm-workspace.yaml';

export interface PackageManifest {
  file: Input;
  directory: string;
  /** Empty if the file is missing or was not read. */
  document: StructuredDocument;
}

const NO_BYTES = Buffer.alloc(0);

export async function openManifest(
  directory: string,
  files: ResolverFiles,
  name = PACKAGE_JSON,
): Promise<PackageManifest> {
  const file = await files.openFile(joinPath(directory, name));
  const document = parseJson(file.bytes ?? NO_BYTES);
  return { file: document.limitError ? { ...file, readError: 'too-large' } : file, directory, document };
}

export const getManifestLine = ({ document }: PackageManifest, path: JsonPath): number =>
  document.lines.getPosition(document.getSpan(path).start).line;

/** Collects every string in `value`, at any depth. */
export function collectNestedStrings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return isRecord(value) || Array.isArray(value) ? Object.values(value).flatMap(collectNestedStrings) : [];
}

/** Returns undefined if `file` is not a YAML mapping. */
export function parseYamlMapping(file: Input): Record<string, unknown> | undefined {
  try {
    const value: unknown = parseYaml(decodeInput(file), { logLevel: 'error', merge: true });
    return isRecord(value) ? value : undefined;
  } catch (error) {
    // The library throws a ReferenceError for an invalid alias or too many aliases.
    if (error instanceof YAMLError || error instanceof ReferenceError || error instanceof RangeError) return undefined;
    throw error;
  }
}

export const getPackageDirectory = (cwd: string, { tree }: ResolverFiles): string =>
  findNearestDirectory(tree, cwd, [PACKAGE_JSON]) ?? cwd;
