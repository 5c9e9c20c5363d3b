// Writes each case as a directory of its own.
import path from 'node:path';
import { stringify } from 'yaml';
import { writeFiles } from '../../probe/scratch.js';
import { MANIFEST, MARKETPLACE, SUPPORTING_FILES } from './fixtures.js';

export const formatMarketplace = (plugins) =>
  JSON.stringify({ name: 'tools', description: 'Team plugins.', owner: { name: 'Example Team' }, plugins }, null, 2);

/** Returns the files of a case. A case of a marketplace or an entry is a marketplace; any other is a plugin. */
export function listCaseFiles({ file, value }, directory) {
  // Claude Code loads only one plugin of each name.
  const text = JSON.stringify(value, null, 2).replace('"name": "notes"', `"name": "${directory}"`);
  if (file === MARKETPLACE) return { [file]: text };
  if (file === MANIFEST) return { ...SUPPORTING_FILES, [file]: text };
  if (file === 'entry') {
    const pluginFiles = Object.entries(SUPPORTING_FILES).map(([name, content]) => [`notes/${name}`, content]);
    return { ...Object.fromEntries(pluginFiles), [MARKETPLACE]: formatMarketplace([JSON.parse(text)]) };
  }
  const content = file.endsWith('.md') ? `---\n${stringify(value)}---\nAudit the change.\n` : text;
  return { [MANIFEST]: JSON.stringify({ name: directory }), [file]: content };
}

/** Writes `cases` into `root`, and returns them with the `directory` name of each. */
export const writeCases = (cases, root) =>
  cases.map((testCase, index) => {
    const directory = `case-${index}`;
    writeFiles(path.join(root, directory), listCaseFiles(testCase, directory));
    return { ...testCase, directory };
  });
