import { getBasename } from '../core/text/paths.ts';
import type { Input } from '../hosts/capability.ts';
import { hasScriptExtension } from '../parsers/file-types.ts';
import { findFileLanguage, findShebangLanguage } from '../resolver/languages/source.ts';
import type { Language } from '../resolver/reference.ts';

/** The shell parser does not accept the syntax of fish. */
const FISH_SHEBANG = /^#!.*\bfish\b/;

export function detectLanguage({ path, part, isShell }: Input, code: string): Language | undefined {
  if (part) return getBasename(path) === 'package.json' && part.name !== 'settings' ? 'shell' : 'other';
  if (FISH_SHEBANG.test(code)) return 'other';
  const shebang = /^#!(.*)/.exec(code)?.[1];
  if (shebang !== undefined) return findShebangLanguage(shebang) ?? findFileLanguage(path) ?? 'other';
  if (path.endsWith('.json')) return undefined;
  return findFileLanguage(path) ?? (hasScriptExtension(path) ? 'other' : isShell ? 'shell' : undefined);
}
