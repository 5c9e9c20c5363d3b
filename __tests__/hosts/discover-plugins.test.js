// Compares discovery with the plugin recordings of Claude Code.
import { expect, test } from '@jest/globals';
import { computeCheckReport, readJson } from '../support/engine.js';

const recordings = readJson('probe/recordings/project-files.json')
  .filter(({ area, files }) => area === 'plugin' && !Object.keys(files).some((name) => name.startsWith('../')))
  .map(({ id, files, observed }) => ({ id, files, ...observed.trusted }));

const MARKED_DESCRIPTION = /: (Desc \w+)/;

test.each(recordings.filter(({ markers }) => markers))('$id executed a command, and blocks', async ({ files }) => {
  const report = await computeCheckReport(files, { base: {} });
  expect(report.verdict).toBe('fail');
  expect(report.permissionChanges).toContainEqual(expect.objectContaining({ direction: 'widened' }));
});

test.each(recordings.filter(({ skills, agents }) => skills ?? agents))(
  '$id: each file that the host listed is reviewed',
  async ({ files, skills = [], agents = [] }) => {
    const descriptions = [...skills, ...agents].flatMap((entry) => MARKED_DESCRIPTION.exec(entry)?.[1] ?? []);
    const listedPaths = Object.keys(files).filter((path) =>
      descriptions.some((text) => new RegExp(`${text}\\b`).test(files[path])),
    );
    const report = await computeCheckReport(files);
    expect([...report.skills, ...report.files].map(({ path }) => path)).toEqual(expect.arrayContaining(listedPaths));
  },
);

test.each(recordings.filter(({ plugins }) => plugins))(
  '$id loaded, so its manifest is not ignored',
  async ({ files }) => {
    const { findings } = await computeCheckReport(files);
    expect(findings.filter(({ rule, path }) => rule === 'file-ignored' && path.endsWith('plugin.json'))).toEqual([]);
  },
);
