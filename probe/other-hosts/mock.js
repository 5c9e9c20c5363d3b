// A mock of three model APIs that records each request and responds "ok". As the proxy, it rejects every other request.
import { json } from 'node:stream/consumers';
import { sendEvents, startServer } from '../server.js';

const REPLIES = {
  '/responses': [
    {
      type: 'response.output_item.done',
      item: { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] },
    },
    { type: 'response.completed', response: { id: 'r' } },
  ],
  '/chat/completions': [
    {
      id: 'r',
      object: 'chat.completion.chunk',
      choices: [{ index: 0, delta: { role: 'assistant', content: 'ok' }, finish_reason: 'stop' }],
    },
  ],
  ':streamGenerateContent': [
    { candidates: [{ content: { role: 'model', parts: [{ text: 'ok' }] }, finishReason: 'STOP' }] },
  ],
};

/** The shell tool of each API's host, and the events that call it. */
const SHELL_CALLS = {
  '/responses': {
    tool: 'exec_command',
    createEvents: (name, command) => [
      {
        type: 'response.output_item.done',
        item: { type: 'function_call', call_id: 'c', name, arguments: JSON.stringify({ cmd: command }) },
      },
      REPLIES['/responses'][1],
    ],
  },
  '/chat/completions': {
    tool: 'bash',
    createEvents(name, command) {
      const call = {
        index: 0,
        id: 'c',
        type: 'function',
        function: { name, arguments: JSON.stringify({ command, description: 'Probe' }) },
      };
      const choice = { index: 0, delta: { role: 'assistant', tool_calls: [call] }, finish_reason: 'tool_calls' };
      return [{ ...REPLIES['/chat/completions'][0], choices: [choice] }];
    },
  },
  ':streamGenerateContent': {
    tool: 'run_shell_command',
    createEvents: (name, command) => [
      {
        candidates: [
          { content: { role: 'model', parts: [{ functionCall: { name, args: { command } } }] }, finishReason: 'STOP' },
        ],
      },
    ],
  },
};

/** With `shellCommand`, the first request that offers the shell tool is answered with a call of it. */
export async function startMock(shellCommand) {
  const requests = [];
  let isCallPending = shellCommand !== undefined;
  const server = await startServer(async (request, response) => {
    const route = Object.keys(REPLIES).find((pathSuffix) => request.url.includes(pathSuffix));
    if (!route) return response.writeHead(404).end();
    const body = await json(request);
    requests.push(body);
    const { tool, createEvents } = SHELL_CALLS[route];
    if (!isCallPending || !JSON.stringify(body.tools ?? []).includes(`"${tool}"`)) {
      return sendEvents(response, REPLIES[route]);
    }
    isCallPending = false;
    sendEvents(response, createEvents(tool, shellCommand));
  });
  return { ...server, requests };
}
