// Every host whose files are reviewed.
import type { HostId } from '../core/facts/hosts.ts';
import { claudeCode } from './claude-code/host.ts';
import { codex } from './codex/host.ts';
import { copilot } from './copilot/host.ts';
import { cursor } from './cursor/host.ts';
import type { DiscoveredFile, LoadPath } from './discovered-file.ts';
import { gemini } from './gemini/host.ts';
import type { FileReader, Host, LazyFileSpec } from './host.ts';
import { opencode } from './opencode/host.ts';

/** A skills directory that several hosts read is attributed to the first of them. */
export const HOSTS: Record<HostId, Host> = { 'claude-code': claudeCode, codex, cursor, gemini, copilot, opencode };

/** The results of `Host.importReaders`. They are modules, so all sessions share them. */
const importedReaders = new Map<HostId, Readonly<Record<string, FileReader>> | undefined>();

const findSpec = ({ host, kind, part }: LoadPath): Host['files'][number] | undefined =>
  HOSTS[host].files.find((spec) => spec.kind === kind && spec.part === part);

export function findLazyFileSpec(loadPath: LoadPath): LazyFileSpec | undefined {
  const spec = loadPath.part === undefined ? undefined : findSpec(loadPath);
  return spec && !('format' in spec) ? spec : undefined;
}

/** Imports the readers of `files`, so that `getFileSpec` can return them synchronously. */
export async function loadFileReaders(files: readonly DiscoveredFile[]): Promise<void> {
  for (const { loadPaths } of files) {
    const [{ host }] = loadPaths;
    if (!importedReaders.has(host) && findLazyFileSpec(loadPaths[0])) {
      importedReaders.set(host, await HOSTS[host].importReaders?.());
    }
  }
}

export function getFileSpec(loadPath: LoadPath): FileReader {
  const { host, kind, part } = loadPath;
  const spec = findSpec(loadPath);
  const reader = spec && ('format' in spec ? spec : importedReaders.get(host)?.[spec.part]);
  if (!reader) throw new Error(`Host ${host} has no loaded FileSpec with kind ${kind} and part ${String(part)}.`);
  return reader;
}
