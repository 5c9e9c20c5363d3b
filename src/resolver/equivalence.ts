// Decides whether two revisions of an input run the same code although their bytes differ.
import type { Input } from '../hosts/capability.ts';

const MISE_CONFIG = /(?:^|\/)\.?mise(?:\.local|\/config)?\.toml$/;
/** The `[tools]` table, up to the next table header. */
const TOOLS_TABLE = /^\[tools\]$(?:\n(?![ \t]*\[).*)*/m;
const RELEASE_VERSION = /(?<=^(?:[\w-]+|"[^"\n]+") *= *)"v?\d+(?:\.\d+)*"$/gm;

/** As in package.json, the version of a dependency is not part of what a task runs. */
function maskToolVersions(text: string): string {
  const table = TOOLS_TABLE.exec(text);
  // After a multi-line string starts, `[tools]` may be a line of a task's script.
  if (!table || /'''|"""/.test(text.slice(0, table.index + table[0].length))) return text;
  return text.replace(TOOLS_TABLE, (tableText) => tableText.replace(RELEASE_VERSION, '"0"'));
}

/**
 * True if the inputs differ only in line endings or tool versions. A shell script's line endings matter: a carriage
 * return is part of the preceding word, so `exit` would no longer exit.
 */
export function isEquivalentInput(baseInput: Input, input: Input): boolean {
  const isMiseConfig = MISE_CONFIG.test(input.path);
  if (!baseInput.bytes || !input.bytes || (input.isShell && !isMiseConfig)) return false;
  const normalizeContent = (bytes: Buffer): string => {
    const text = bytes.toString('latin1').replaceAll('\r\n', '\n');
    return isMiseConfig ? maskToolVersions(text) : text;
  };
  return normalizeContent(baseInput.bytes) === normalizeContent(input.bytes);
}
