// Writes several cases into one project, and observes how one host loads each.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { listMarkers, runInScratchDirectory, writeFiles } from '../scratch.js';
import { startMock } from './mock.js';

/** The only directory that all four hosts read. */
const DEFAULT_SKILLS_DIRECTORY = '.agents/skills';

export const collectStrings = (value) =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(collectStrings);

export function createLauncher(program, { root, project }, env) {
  const [binary, ...prefixArgs] = program.endsWith('.js') ? [process.execPath, program] : [program];
  const startProcess = (args, stdio) =>
    spawn(binary, [...prefixArgs, ...args], { cwd: project, env, stdio, timeout: 180_000 });
  async function runProcess(args, { mayFail = false } = {}) {
    // Output goes to files, because a host may exit without flushing a pipe.
    const files = [`${root}/stdout`, `${root}/stderr`];
    const descriptors = files.map((file) => fs.openSync(file, 'w'));
    const [status] = await once(startProcess(args, ['ignore', ...descriptors]), 'close');
    for (const descriptor of descriptors) fs.closeSync(descriptor);
    const [stdout, stderr] = files.map((file) => fs.readFileSync(file, 'utf8'));
    if (status !== 0 && !stdout && !mayFail) {
      throw new Error(`${args.join(' ')} exited with status ${status}: ${stderr.slice(-500)}`);
    }
    return { stdout, stderr };
  }
  return { start: startProcess, run: runProcess };
}

export const createEnvironment = ({ project, home, tmp }, url) => ({
  PATH: process.env.PATH,
  PWD: project,
  HOME: home,
  TMPDIR: tmp,
  NO_COLOR: '1',
  HTTP_PROXY: url,
  HTTPS_PROXY: url,
  NO_PROXY: '127.0.0.1',
  npm_config_registry: url,
  npm_config_offline: 'true',
});

const resolveRealPath = (file) => (fs.existsSync(file) ? fs.realpathSync(file) : file);

/** `entries` are the host's list entries for one case. */
function summarizeEntries(entries, root, isOffered) {
  const skills = entries.filter(({ error }) => !error);
  if (skills.length === 0) {
    return { loaded: false, ...(entries.length > 0 && { error: entries[0].error.replaceAll(root, '{{ROOT}}') }) };
  }
  const [{ name, description = null }] = skills;
  return {
    loaded: true,
    name,
    description,
    modelInvocable: isOffered(name),
    ...(skills.length > 1 && { copies: skills.length }),
  };
}

export const observeBatch = (host, program, cases) =>
  runInScratchDirectory(async (scratch) => {
    const { project, home } = scratch;
    const getCaseDirectory = ({ place = DEFAULT_SKILLS_DIRECTORY, folder }) => path.join(project, place, folder);
    const { url, requests, close } = await startMock();
    try {
      const env = { ...createEnvironment(scratch, url), ...host.env?.({ url }) };
      const { start, run } = createLauncher(program, scratch, env);
      writeFiles(home, host.home?.({ url, project }) ?? {});
      for (const testCase of cases) writeFiles(getCaseDirectory(testCase), testCase.files);
      execFileSync('git', ['init', '-q'], { cwd: project, env });

      const entries = await host.list({ start, run, project });
      await run(host.chat);
      if (requests.length === 0) throw new Error('the host sent nothing to the model');
      const sentText = collectStrings(requests).join('\n');

      const observations = [];
      for (const testCase of cases) {
        const files = Object.keys(testCase.files).map((file) =>
          resolveRealPath(path.join(getCaseDirectory(testCase), file)),
        );
        const caseEntries = entries.filter(({ file }) => files.includes(resolveRealPath(file)));
        const observed = summarizeEntries(caseEntries, scratch.root, (name) => host.offers(sentText, name));
        if (testCase.invoke && host.invoke) {
          const previousMarkers = listMarkers(project);
          await run(host.invoke(observed.name));
          observed.markers = listMarkers(project).filter((marker) => !previousMarkers.includes(marker));
        }
        observations.push(observed);
      }
      return observations;
    } finally {
      close();
    }
  });
