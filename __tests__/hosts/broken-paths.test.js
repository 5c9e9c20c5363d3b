// Compares findings on commands and hooks with the recorded behaviour of Claude Code.
import { expect, test } from '@jest/globals';
import { computeCheckReport, listNewRuleIds, readJson } from '../support/engine.js';

const COMMANDS = readJson('probe/recordings/broken-paths/cases.json');
const HOOKS = readJson('probe/recordings/broken-paths/project-files.json').filter(({ id }) =>
  id.endsWith('hook-paths'),
);

test.each(COMMANDS.map((recording) => [recording.id, recording]))('%s', async (_, { files, observed }) => {
  const rules = listNewRuleIds(await computeCheckReport(files));
  const candidateRules = observed.aborted ? ['command-aborts', 'command-may-fail'] : ['command-aborts'];
  expect(candidateRules.some((rule) => rules.includes(rule))).toBe(observed.aborted);
});

/** Each recorded hook runs a script that creates a marker file named after the script. */
const SCRIPT_NAME = /([\w-]+)\.sh/;
/** A script name without a directory may resolve to a program on PATH. */
const AMBIGUOUS_SCRIPT_NAME = 'bare';

test.each(HOOKS.map((recording) => [recording.id, recording]))(
  '%s: broken-hook says of exactly the hooks that did not run that they always fail',
  async (_, { files, observed }) => {
    const { findings } = await computeCheckReport(files);
    const listReportedScripts = (ruleId, messageText = '') =>
      findings
        .filter(({ rule, message }) => rule === ruleId && message.includes(messageText))
        .map(({ subject }) => SCRIPT_NAME.exec(subject)[1]);
    const executedScripts = observed.trusted.markers.map((marker) => marker.replace(/^marker-|-in-\w+$/g, ''));
    const failedScripts = listReportedScripts('hook-command').filter(
      (name) => !executedScripts.includes(name) && name !== AMBIGUOUS_SCRIPT_NAME,
    );
    expect(failedScripts).not.toEqual([]);
    expect(listReportedScripts('broken-hook', 'hook fails, because').sort()).toEqual(failedScripts.sort());
  },
);
