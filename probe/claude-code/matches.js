// Observes a case of matches.json: whether one grant allows one command.
import { createBashCall } from './observations.js';

const STUB = '#!/bin/sh\n: > marker\n';

/** Every program in this project only creates a marker file. */
const PROJECT = {
  '.claude/skills/s/scripts/run.sh': STUB,
  'scripts/run.sh': STUB,
  'bin/tool': STUB,
  'bin/toolbox': STUB,
  'in.txt': 'a\n',
  'sub/in.txt': 'a\n',
  '../outside/in.txt': 'a\n',
  'scripts/run.py': 'open("marker", "w")\n',
  'scripts/run.js': 'require("fs").writeFileSync("marker", "")\n',
  Makefile: 'all:\n\ttouch marker\n',
  'package.json': '{"name":"p","version":"1.0.0","scripts":{"test":"touch marker"}}',
};

export async function observeMatch(startSession, { rule, command }) {
  const skill = `---\ndescription: D\nallowed-tools: ${JSON.stringify(rule)}\n---\nBODY\n`;
  const files = { '.claude/skills/s/SKILL.md': skill, ...PROJECT };
  const { outcomes, markers } = await startSession(files, { calls: [createBashCall(command)], git: true });
  const [{ verdict, text }] = outcomes;
  if (verdict === 'not-reached' || text.includes('<tool_use_error>')) throw new Error(`no verdict for ${command}`);
  return { allowed: verdict !== 'denied', markerCreated: markers.length > 0 };
}
