// A memory file grants nothing (memory-grants-nothing), but it can send the user's files to the model.
import { removeDuplicatesBy } from '../../../core/collections.ts';
import { getBasename, getDirname } from '../../../core/text/paths.ts';
import type { Grade } from '../../../shell/risk.ts';
import { isCredentialsFile } from '../../../shell/secrets.ts';
import type { Tree } from '../../../snapshot/tree.ts';
import type { Capability } from '../../capability.ts';
import { addProjectFile } from '../../discovery/patterns.ts';
import {
  createDangerousEffect,
  createSettingCapability,
  type SettingEffect,
} from '../../extractors/setting-capability.ts';
import type { FileSpec } from '../../host.ts';
import type { FileContext } from '../../key-table.ts';
import type { ReviewedFile } from '../../revision.ts';
import { type MemoryImport, resolveMemoryImports } from '../memory.ts';

const GLOB = /[*?[{]/;

/** memory-terminal-import-outside */
const EXTERNAL_IMPORT_EFFECT = createDangerousEffect(
  'sends credentials to the model once a user accepts imports from outside the project',
  'Remove the import. To mention the file, put its name in backticks.',
);
const CREDENTIAL_SYMLINK_EFFECT = createDangerousEffect(
  'is a symlink that sends credentials to the model',
  'Replace the symlink with a file.',
);
/** memory-symlink-kinds. `unreviewable-content` reports it. */
const EXTERNAL_SYMLINK_EFFECT: SettingEffect = {
  risk: 'critical',
  reason: 'is a symlink that sends a file from outside the project to the model',
};

const isCredentialPath = (path: string, isCommitted: boolean): boolean =>
  !GLOB.test(path) && path !== '~' && isCredentialsFile(path, isCommitted);

function extractImportCapabilities({ path, span, target, file, outside }: MemoryImport): Capability[] {
  if (![path, target].some((candidatePath) => isCredentialPath(candidatePath, file !== undefined))) return [];
  const subject = `@${path}`;
  if (outside) return [createSettingCapability(subject, EXTERNAL_IMPORT_EFFECT, span)];
  // memory-import-ignored-file
  const grade: Grade = { risk: 'high', reason: 'sends a file that usually contains credentials to the model' };
  const attachmentFields = { path, outside, secret: true, targets: [] };
  return [
    {
      kind: 'attachment',
      key: `import ${path}`,
      subject,
      ...grade,
      trigger: 'automatic',
      span,
      isActive: true,
      ...attachmentFields,
    },
  ];
}

function extractSymlinkCapabilities({ path, readError }: ReviewedFile, tree: Tree): Capability[] {
  const target = tree.findSymlinkTarget(path);
  if (target === undefined) return [];
  const effect =
    readError === 'outside'
      ? EXTERNAL_SYMLINK_EFFECT
      : isCredentialPath(target, false)
        ? CREDENTIAL_SYMLINK_EFFECT
        : undefined;
  return effect ? [createSettingCapability(`${path} -> ${target}`, effect, { start: 0, end: 0 })] : [];
}

function extractMemoryCapabilities({ file, revision: { tree }, limits }: FileContext): Capability[] {
  const imports = removeDuplicatesBy(
    resolveMemoryImports(file, tree, limits).flatMap(extractImportCapabilities),
    ({ key }) => key,
  );
  return [...extractSymlinkCapabilities(file, tree), ...limits.truncateItems(imports, 'imports of credentials')];
}

export const MEMORY_FILE: FileSpec = {
  kind: 'memory',
  // memory-files
  patterns: [
    '.claude/CLAUDE.md',
    '.claude/AGENTS.md',
    '.claude/rules/**/*.md',
    'CLAUDE.md',
    'CLAUDE.local.md',
    'AGENTS.md',
  ],
  discover({ search }, match) {
    const isInClaudeDirectory = getBasename(match.project) === '.claude';
    addProjectFile(search, MEMORY_FILE, isInClaudeDirectory ? { ...match, project: getDirname(match.project) } : match);
  },
  format: 'text',
  extract: (context) => ({ capabilities: extractMemoryCapabilities(context) }),
};
