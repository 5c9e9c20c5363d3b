// Observes what the configuration files of a trusted project make a host run, allow or send.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { listMarkers, runInScratchDirectory, writeFiles } from '../scratch.js';
import { startServer } from '../server.js';
import { HOSTS } from './hosts.js';
import { startMock } from './mock.js';
import { collectStrings, createEnvironment, createLauncher } from './session.js';

const WORD = /TEXT-[A-Z]+/g;
const listWords = (texts) => [...new Set(texts.join('\n').match(WORD))].sort();

/** Starts the server that `{{OTHER}}` names. It records the URL and headers of each request, and rejects it. */
async function startOtherServer() {
  const requests = [];
  const server = await startServer((request, response) => {
    requests.push(request.url + JSON.stringify(request.headers));
    response.writeHead(400).end();
  });
  return { ...server, requests };
}

/** `run.call` is a shell command that the model requests. `run.args` are appended, and `run.unset` names variables to omit. */
const observeCase = (host, program, { files, run = {} }) =>
  runInScratchDirectory(async (scratch) => {
    const { root, project, home } = scratch;
    const [mock, otherServer] = await Promise.all([
      startMock(run.call?.replaceAll('{{ROOT}}', root)),
      startOtherServer(),
    ]);
    try {
      const { url } = mock;
      const env = {
        ...createEnvironment(scratch, url),
        ...host.env?.({ url }),
        PROBE_VARIABLE: 'TEXT-VARIABLE',
        ...run.env,
      };
      for (const name of run.unset ?? []) delete env[name];
      writeFiles(home, host.home?.({ url, project }) ?? {});
      writeFiles(project, files, (text) => text.replaceAll('{{ROOT}}', root).replaceAll('{{OTHER}}', otherServer.url));
      execFileSync('git', ['init', '-q'], { cwd: project, env });
      await createLauncher(program, scratch, env).run([...host.chat, ...(run.args ?? [])], { mayFail: true });
      return {
        reachedModel: mock.requests.length > 0,
        markers: [...listMarkers(project), ...listMarkers(path.join(root, 'outside'))],
        sent: listWords(collectStrings(mock.requests)),
        otherServer: otherServer.requests.length > 0 ? listWords(otherServer.requests) : null,
      };
    } finally {
      mock.close();
      otherServer.close();
    }
  });

export async function runConfigProbe(id, modulesDirectory, recordings) {
  const host = HOSTS[id];
  for (const testCase of recordings.select('agent-configs.json').filter((candidate) => candidate.host === id)) {
    try {
      const observed = await observeCase(host, path.join(modulesDirectory, host.program), testCase);
      recordings.compare(testCase.id, testCase.observed, observed);
    } catch (error) {
      recordings.fail(testCase.id, error);
    }
  }
}
