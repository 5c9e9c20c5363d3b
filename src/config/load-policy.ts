// Reads the config file of each revision, and resolves the config that applies to a run.
import { type Config, CONFIG_PATH, type RuleIdentity } from './config.ts';
import { type ConfigFile, parseConfigContent, readConfig } from './load.ts';
import { memoize } from '../core/collections.ts';
import { RunError } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';
import type { FileContent, Snapshot } from '../snapshot/snapshot.ts';
import type { Tree } from '../snapshot/tree.ts';
import { type ExternalSettings, resolveEffectiveConfig } from './effective-config.ts';

export interface PolicySource extends ExternalSettings {
  head: Snapshot;
  /** The config is read from `tip`, unless that is an unmerged branch and `trunk` is set. */
  base?: { mergeBase: Snapshot; tip: Snapshot; trunk?: Snapshot | undefined } | undefined;
  /** Relative to the repository root. Set only if the user specifies a file, which must then exist. */
  configPath?: string | undefined;
  /** The content of a config file outside the repository. */
  externalConfig?: FileContent | undefined;
  /** If true, the project's config file is not read. */
  noConfig?: boolean | undefined;
}

export interface LoadedPolicy {
  config: Config;
  configRevisions: ConfigRevisions;
  /** True if no settings can be read from the base branch's config. */
  isBaseConfigUnreadable: boolean;
  notes: string[];
  coverage: { config: string | null; policy: boolean };
}

/** The config file in each revision; undefined where it does not exist. */
interface ConfigRevisions {
  path: string;
  headFile: ConfigFile | undefined;
  /** Undefined without a base and for a file outside the repository, so that every config error is new. */
  mergeBaseFile: ConfigFile | undefined;
  effectiveFile: ConfigFile | undefined;
  isChanged: boolean;
  isFromBase: boolean;
}

const isSameText = (a: FileContent | undefined, b: FileContent | undefined): boolean =>
  a?.toString().replaceAll('\r\n', '\n') === b?.toString().replaceAll('\r\n', '\n');

async function readConfigRevisions(
  { head, base, externalConfig, noConfig, configPath: path = CONFIG_PATH }: PolicySource,
  rules: readonly RuleIdentity[],
  loadTree: (snapshot: Snapshot) => Promise<Tree>,
): Promise<ConfigRevisions> {
  const parseOptionalConfig = async (content: FileContent | undefined): Promise<ConfigFile | undefined> =>
    content === undefined ? undefined : parseConfigContent(content, rules);
  const readSnapshotConfig = memoize(async (snapshot: Snapshot) =>
    noConfig ? undefined : (externalConfig ?? readConfig(snapshot, path, loadTree)),
  );
  if (!base || externalConfig !== undefined) {
    const file = await parseOptionalConfig(await readSnapshotConfig(head));
    return { path, headFile: file, mergeBaseFile: undefined, effectiveFile: file, isChanged: false, isFromBase: false };
  }
  const [headContent, mergeBaseContent, tipContent] = await Promise.all(
    [head, base.mergeBase, base.trunk ?? base.tip].map(readSnapshotConfig),
  );
  const effectiveFile = await parseOptionalConfig(tipContent);
  const parseContent = async (content: FileContent | undefined) =>
    isSameText(content, tipContent) ? effectiveFile : parseOptionalConfig(content);
  const [headFile, mergeBaseFile] = [await parseContent(headContent), await parseContent(mergeBaseContent)];
  return {
    path,
    headFile,
    mergeBaseFile,
    effectiveFile,
    isChanged: !isSameText(headContent, mergeBaseContent),
    isFromBase: true,
  };
}

function listBaseConfigNotes({ path, effectiveFile, isFromBase }: ConfigRevisions): string[] {
  const [firstError] = isFromBase && effectiveFile ? effectiveFile.configErrors : [];
  if (!firstError) return [];
  const effect = effectiveFile?.isReadable
    ? 'has an error, so the invalid entry does not apply'
    : 'cannot be read, so every change to a reviewed file blocks until it is fixed';
  return [`The base's ${quoteText(path)} ${effect}. ${firstError.message}`];
}

export async function loadPolicy(
  source: PolicySource,
  rules: readonly RuleIdentity[],
  loadTree: (snapshot: Snapshot) => Promise<Tree>,
): Promise<LoadedPolicy> {
  const revisions = await readConfigRevisions(source, rules, loadTree);
  const { path, headFile, effectiveFile } = revisions;
  if (source.configPath !== undefined && !headFile && !effectiveFile) {
    throw new RunError(`There is no config file at ${quoteText(path)}.`);
  }
  const { config, notes } = await resolveEffectiveConfig(effectiveFile?.settings, source, rules);
  const isBaseConfigUnreadable = revisions.isFromBase && effectiveFile?.isReadable === false;
  return {
    config,
    configRevisions: revisions,
    isBaseConfigUnreadable,
    notes: [...listBaseConfigNotes(revisions), ...notes],
    coverage: { config: effectiveFile ? path : null, policy: source.policy !== undefined },
  };
}
