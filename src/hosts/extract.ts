// Extracts the capabilities of a file other than a skill or command, as its host's `FileSpec` describes.
import { createFileContext } from './formats.ts';
import type { ProjectFile } from './host.ts';
import { extractKeys, HARMLESS } from './key-table.ts';
import { getFileSpec, HOSTS } from './registry.ts';
import type { ReviewedFile, Revision } from './revision.ts';
import { extractUnknownKeys } from './unknown-keys.ts';
import { markDropped, validateFile } from './validation.ts';

export type { ProjectFile };

export function extractProjectFile(file: ReviewedFile, revision: Revision): ProjectFile {
  const spec = getFileSpec(file.loadPaths[0]);
  const { format, keys = {}, reportsUnknownKeys, extract } = spec;
  const context = createFileContext(file, revision, format);
  const { document, limits } = context;
  const declared = extractKeys(keys, context);
  const { capabilities, restrictions, listing = null, listReleases } = { ...declared, ...extract?.(context, declared) };
  const unknown = extractUnknownKeys(reportsUnknownKeys ? keys : { '': HARMLESS }, context);
  const unknownSubjects = new Set(unknown.capabilities.map(({ subject }) => subject));
  const { ignored, diagnostics, isDropped } = validateFile(spec, context, declared, HOSTS[file.loadPaths[0].host].name);
  const knownCapabilities = capabilities
    .filter(({ subject }) => !unknownSubjects.has(subject))
    .map((capability) => (!capability.isDropped && isDropped(capability) ? markDropped(capability) : capability));
  return {
    document: { ...document, limitError: document.limitError ?? limits.limitError },
    capabilities: [...knownCapabilities, ...unknown.capabilities],
    restrictions: ignored ? [] : [...restrictions, ...unknown.restrictions],
    listing,
    listReleases,
    ignored,
    diagnostics,
  };
}
