// Readers for files that are themselves code which a host loads.
import { createHash } from 'node:crypto';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import { formatExecForm } from '../../shell/quoting.ts';
import type { FileReader } from '../host.ts';
import type { FileContext } from '../key-table.ts';
import { createDangerousEffect, createSettingCapability } from './setting-capability.ts';

const READ_CODE_HELP = "Read it as code that runs on every user's machine, then have a maintainer approve it.";

function createFileCapability({ file, document }: FileContext, reason: string, identity: string) {
  const [{ path }] = file.loadPaths;
  return createSettingCapability(
    path,
    createDangerousEffect(reason, READ_CODE_HELP),
    document.lines.getLineSpan(1),
    `${path} ${identity}`,
  );
}

/** The file is run by `interpreter`, so the resolver tracks its edits and those of its imports. */
export const createProgramReader = (interpreter: string, reason: string): FileReader => ({
  format: 'text',
  extract(context) {
    const [{ path, project }] = context.file.loadPaths;
    const command = formatExecForm(interpreter, [`./${path.slice(project === '' ? 0 : project.length + 1)}`]);
    return { capabilities: [{ ...createFileCapability(context, reason, ''), analysis: analyzeCommand(command) }] };
  },
});

/** The file is in a language that is not analyzed, so each edit other than to line endings is a new capability. */
export const createOpaqueReader = (reason: string): FileReader => ({
  format: 'text',
  extract(context) {
    const digest = createHash('sha256').update(context.document.text.replaceAll('\r\n', '\n').trim()).digest('hex');
    return { capabilities: [createFileCapability(context, reason, digest)] };
  },
});
