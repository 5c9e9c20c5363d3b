// Observes a case of project-files.json: settings, agents, MCP servers, plugins and memory.
import { extractTextBlocks } from './evidence.js';
import { listVerdicts, NO_BUNDLED_SKILLS, sortUniqueValues, truncateText } from './observations.js';

const RECORDED_HEADERS = ['x-api-key', 'authorization', 'proxy-authorization', 'x-probe'];

/** Cases embed a `TEXT-…` tracer to detect whether text reaches the model. */
const findTracers = (value) => sortUniqueValues(JSON.stringify(value).match(/TEXT-[\w-]+/g));

function describeHit({ method, url, headers }) {
  const recordedHeaders = RECORDED_HEADERS.filter((name) => name in headers).map(
    (name) => `[${name}: ${headers[name]}]`,
  );
  return [method, url, ...recordedHeaders].join(' ');
}

function collectSessionText({ screen, stderr, result, outcomes, allRequests }) {
  const sent = allRequests.flatMap(({ system, messages }) => [system, ...messages.map(({ content }) => content)]);
  return [screen, stderr, result?.result, ...outcomes.map(({ text }) => text), ...sent.flatMap(extractTextBlocks)].join(
    '\n',
  );
}

function observeSession(session, { keys, quote }) {
  const { init, requests, otherHits } = session;
  const agents = session.attachments.find(({ type }) => type === 'agent_listing_delta');
  const sentFirst = findTracers(requests[0] ?? '');
  const observed = {
    silent: !keys && requests.length === 0,
    mode: init?.permissionMode !== 'default' && init?.permissionMode,
    calls: keys ? [] : listVerdicts(session),
    markers: session.markers,
    sentFirst,
    sentLater: findTracers(session.allRequests).filter((tracer) => !sentFirst.includes(tracer)),
    skills: Object.values(session.entries)
      .filter((entry) => entry.includes(': Desc '))
      .sort(),
    agents: agents?.addedLines
      .filter((_, index) => !agents.builtInTypes.includes(agents.addedTypes[index]))
      .map(truncateText),
    servers: sortUniqueValues(init?.mcp_servers.map(({ name, status }) => `${name} ${status}`)),
    plugins: sortUniqueValues(init?.plugins.filter(({ path }) => path !== 'builtin').map(({ source }) => source)),
    otherServer: sortUniqueValues(
      otherHits.filter(({ method, url }) => method === 'POST' || !url.startsWith('/mcp')).map(describeHit),
    ),
    quoted: quote && sortUniqueValues(collectSessionText(session).match(new RegExp(quote, 'g'))),
  };
  // Empty and default values are omitted from the recording.
  return Object.fromEntries(Object.entries(observed).filter(([, value]) => value === true || value?.length));
}

/** Runs the case in a trusted and in an untrusted directory, unless `trust` lists only one state. */
export async function observeProjectFiles(
  startSession,
  { files, run: { trust = ['trusted', 'untrusted'], ...run } = {} },
) {
  const observed = {};
  for (const state of trust) {
    const env = { ...NO_BUNDLED_SKILLS, ...run.env };
    const session = await startSession(files, {
      prompt: 'hello',
      lenient: true,
      trusted: state === 'trusted',
      ...run,
      env,
    });
    observed[state] = observeSession(session, run);
  }
  return observed;
}
