// Compares each marketplace entry with the other entries and with the plugin's manifest (plugin-entry-skills).
import { isRecord } from '../../../core/collections.ts';
import { formatDidYouMean } from '../../../core/text/closest-match.ts';
import { parseWordList, quoteText } from '../../../core/text/strings.ts';
import type { HostDiagnostic } from '../../diagnostic.ts';
import type { FileContext } from '../../key-table.ts';
import { createJsonFix } from '../../schema/diagnostics.ts';
import { findManifestData, hasManifest, listResolvedDeclarations, type ResolvedDeclaration } from './declarations.ts';

/** Claude Code merges these keys of an entry into the manifest, unless the entry has `strict: false`. */
const MERGED_KEYS = parseWordList('commands agents skills hooks outputStyles themes');
/** Claude Code reads these keys of an entry only if the plugin has no manifest. */
const MANIFEST_ONLY_KEYS = parseWordList('mcpServers lspServers userConfig channels');

const listEntryNames = ({ document: { data } }: FileContext): unknown[] =>
  (Array.isArray(data.plugins) ? data.plugins : []).map((entry: unknown) => isRecord(entry) && entry.name);

function* listDuplicateNames(context: FileContext): Generator<HostDiagnostic> {
  const seenNames = new Set<unknown>();
  for (const [index, name] of listEntryNames(context).entries()) {
    if (typeof name === 'string' && seenNames.has(name)) {
      yield {
        code: 'name-collision',
        subject: name,
        span: context.document.getSpan(['plugins', index, 'name']),
        message: `Claude Code ignores this entry, because an earlier one is also named ${quoteText(name)}.`,
        help: 'Rename one of them.',
      };
    }
    seenNames.add(name);
  }
}

function* compareWithManifest(
  entry: ResolvedDeclaration,
  { document, revision }: FileContext,
): Generator<HostDiagnostic> {
  const { name, data, jsonPath, directory } = entry;
  if (!hasManifest(revision, directory)) return;
  const manifest = findManifestData(revision, directory) ?? {};
  const mergedKey = MERGED_KEYS.find((key) => key in data);
  if (data.strict === false && mergedKey !== undefined) {
    yield {
      code: 'entry-ignored',
      subject: `plugins.${name}.strict`,
      span: document.getSpan([...jsonPath, 'strict']),
      message: `Claude Code does not load ${quoteText(name)}, because the entry has \`strict: false\` and ${quoteText(mergedKey)}, which conflicts with the plugin's \`plugin.json\`.`,
      help: `Remove \`"strict": false\`, or move ${quoteText(mergedKey)} to \`plugin.json\`.`,
    };
  }
  for (const key of MANIFEST_ONLY_KEYS) {
    // A path in the entry usually repeats the default location.
    if (!isRecord(data[key]) || key in manifest) continue;
    yield {
      code: 'ineffective-field',
      subject: `plugins.${name}.${key}`,
      span: document.getSpan([...jsonPath, key]),
      message: `Claude Code ignores ${quoteText(key)} in this entry, because ${quoteText(name)} has a \`plugin.json\`.`,
      help: `Move ${quoteText(key)} to \`plugin.json\`.`,
    };
  }
  const { version } = manifest;
  if (typeof version === 'string' && typeof data.version === 'string' && version !== data.version) {
    const path = [...jsonPath, 'version'];
    yield {
      code: 'stale-version',
      subject: `plugins.${name}.version`,
      span: document.getSpan(path),
      message: `The entry gives ${quoteText(name)} the version ${quoteText(data.version)}, but Claude Code uses ${quoteText(version)} from its \`plugin.json\`.`,
      help: 'Keep the version in `plugin.json` only, or make the two equal.',
      fix: createJsonFix(document, { path, correction: { value: version } }),
    };
  }
}

/** A dependency without a marketplace resolves in the plugin's own marketplace. */
function listMissingDependencies(
  entry: ResolvedDeclaration,
  names: ReadonlySet<string>,
  context: FileContext,
): HostDiagnostic[] {
  const { name, data, jsonPath, directory } = entry;
  const dependencies = [data.dependencies, findManifestData(context.revision, directory)?.dependencies]
    .flatMap((list): unknown[] => (Array.isArray(list) ? list : []))
    .map((dependency) => (isRecord(dependency) && dependency.marketplace === undefined ? dependency.name : dependency))
    .filter((dependency) => typeof dependency === 'string');
  return [...new Set(dependencies).difference(names)]
    .filter((dependency) => !dependency.includes('@'))
    .map((dependency) => ({
      code: 'invalid-value',
      subject: `plugins.${name}.dependencies.${dependency}`,
      span: context.document.getSpan([...jsonPath, 'dependencies']),
      message: `Claude Code does not enable ${quoteText(name)}, because its dependency ${quoteText(dependency)} is not in this marketplace.`,
      help: `Add that plugin, or write \`name@marketplace\`.${formatDidYouMean(dependency, names)}`,
    }));
}

export function listEntryErrors(context: FileContext): HostDiagnostic[] {
  const names = new Set(listEntryNames(context).filter((name) => typeof name === 'string'));
  return [
    ...listDuplicateNames(context),
    ...listResolvedDeclarations(context.file, context.revision).flatMap((entry) => [
      ...compareWithManifest(entry, context),
      ...listMissingDependencies(entry, names, context),
    ]),
  ];
}
