// The two ways to run Claude Code: with `-p`, and in a terminal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';

const SCREEN_IDLE_MS = 3000;
const MAX_WAIT_MS = 30_000;
/** Shorter output is terminal initialization, not a rendered screen. */
const FIRST_SCREEN_CHARS = 500;
// eslint-disable-next-line no-control-regex
const CURSOR_MOVE = /\x1b\[\d*[CG]/g;

/** Writes `inputs` to stdin one at a time, each after the result of the previous turn. */
export async function runPiped([binary, ...args], options, inputs = []) {
  const child = spawn(binary, args, options);
  const output = { stdout: '', stderr: '' };
  let sentCount = 0;
  const sendNextInput = () => {
    if (sentCount === inputs.length) child.stdin.end();
    else {
      child.stdin.write(
        `${JSON.stringify({ type: 'user', message: { role: 'user', content: inputs[sentCount++] } })}\n`,
      );
    }
  };
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output.stdout += text;
    if (sentCount > 0 && output.stdout.split('"type":"result"').length > sentCount) sendNextInput();
  });
  sendNextInput();
  await once(child, 'close');
  return output;
}

/** Runs `command` under `script`, types each of `keys` when the screen is idle, and returns the terminal output. */
export async function runInTerminal(command, options, keys) {
  const quoted = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  const child = spawn('script', ['-qc', `stty cols 200 rows 50; exec ${quoted}`, '/dev/null'], {
    ...options,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const closed = once(child, 'close');
  let screen = '';
  let lastOutputTime = Infinity;
  child.stdin.on('error', () => {}); // The host may quit before the last key.
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
    if (screen.length > FIRST_SCREEN_CHARS) lastOutputTime = Date.now();
  });
  async function waitUntilScreenIdle() {
    const deadline = Date.now() + MAX_WAIT_MS;
    while (Date.now() < Math.min(deadline, lastOutputTime + SCREEN_IDLE_MS)) await sleep(100);
  }
  for (const key of keys) {
    await waitUntilScreenIdle();
    child.stdin.write(key);
    lastOutputTime = Date.now();
  }
  await waitUntilScreenIdle();
  child.kill();
  await closed;
  return stripVTControlCharacters(screen.replace(CURSOR_MOVE, ' ')).replace(/\s+/g, ' ');
}
