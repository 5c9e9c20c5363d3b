// One observer for each area of cases.json. Each takes `startSession` and the case.
import { createBashCall, listVerdicts, NO_BUNDLED_SKILLS, sortUniqueValues, truncateText } from './observations.js';

/** Returns the skill body as sent to the model, or null if the skill was not invoked. */
const findRenderedBody = ({ sent }) =>
  sent.find((text) => text.startsWith('Base directory for this skill: '))?.replace(/^.*\n\n/, '') ?? null;

function summarizeValidation({ validation: { success, manifest, contents } }) {
  const listMessages = (kind) =>
    [manifest, ...contents].flatMap((part) => part?.[kind] ?? []).map(({ message }) => message);
  const successVerdict = listMessages('warnings').length > 0 ? 'warning' : 'ok';
  return {
    validateVerdict: success ? successVerdict : 'error',
    validateMessages: [...listMessages('errors'), ...listMessages('warnings')],
  };
}

export const SKILL_AREAS = {
  async frontmatter(startSession, { files }) {
    const session = await startSession(files, {
      calls: [createBashCall('touch marker')],
      env: NO_BUNDLED_SKILLS,
      validate: true,
    });
    const { entries } =
      session.requests.length > 0 ? session : await startSession(files, { prompt: 'hello', env: NO_BUNDLED_SKILLS });
    return {
      listed: 's' in entries,
      description: entries.s?.replace(/^- s(?: \(.*?\))?(?:: |$)/, '') ?? null,
      userInvocable: findRenderedBody(session) !== null,
      rules: session.rules,
      grantsLive: session.markers.includes('marker'),
      body: findRenderedBody(session),
      ...summarizeValidation(session),
    };
  },

  async tools(startSession, { files, run }) {
    const session = await startSession(files, { validate: true, ...run });
    return {
      rules: session.rules,
      calls: listVerdicts(session),
      markers: session.markers,
      ...summarizeValidation(session),
    };
  },

  async body(startSession, { files, run = {} }) {
    const session = await startSession(files, run);
    const error =
      JSON.stringify(session.transcript).match(/Shell command (permission check failed|failed)/)?.[0] ?? null;
    return {
      aborted: error !== null && findRenderedBody(session) === null,
      error,
      markers: session.markers,
      calls: listVerdicts(session),
      rendered: findRenderedBody(session),
      attached: sortUniqueValues(session.sent.join().match(/FILE-CONTENT-\w+/g)),
    };
  },

  async discovery(startSession, { files, run: { invoke = [], ...run } = {} }) {
    const session = await startSession(files, { prompt: 'hello', env: NO_BUNDLED_SKILLS, validate: true, ...run });
    const invoked = {};
    for (const name of invoke) {
      const { sent } = await startSession(files, { prompt: `/${name}` });
      invoked[name] = sent.join('\n').match(/^BODY-\w+/m)?.[0] ?? null;
    }
    return {
      listing: Object.values(session.entries).filter((entry) => /: (Desc |BODY-)/.test(entry)),
      invoked,
      markers: session.markers,
      ...summarizeValidation(session),
    };
  },

  async host(startSession, { files, run }) {
    const { init, requests, sent, entries } = await startSession(files, { prompt: 'hello', ...run });
    return {
      model: init.model,
      permissionMode: init.permissionMode,
      toolsSent: requests[0].tools.map(({ name }) => name),
      toolsAvailable: init.tools,
      listingHeader: sent.join('\n').match(/^The following skills.*\n+/m)?.[0] ?? null,
      bundledSkills: Object.keys(entries),
    };
  },

  async cost(startSession, { files, run }) {
    const session = await startSession(files, { prompt: 'hello', ...run });
    const projectEntries = Object.entries(session.entries)
      .filter(([name]) => `.claude/skills/${name}/SKILL.md` in files)
      .map(([, entry]) => entry);
    return {
      listingChars: session.listings.reduce((sum, { content }) => sum + content.length, 0),
      entryChars: projectEntries.map((entry) => entry.length),
      firstEntry: projectEntries.length > 0 ? truncateText(projectEntries[0]) : null,
      bodyChars: findRenderedBody(session)?.length ?? null,
      invocation: session.sent
        .filter((text) => /^(<command-|Base directory|Launching skill)/.test(text))
        .map(truncateText),
    };
  },
};
