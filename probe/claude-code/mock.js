// A mock Messages API, which is also an MCP server with one tool, `ping`, under /mcp.
import { json } from 'node:stream/consumers';
import { sendEvents, startServer } from '../server.js';

function handleMcpRequest({ id, method, params }, response) {
  if (id === undefined) return response.writeHead(202).end();
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'mock', version: '1' },
      instructions: 'TEXT-mcp-instructions',
    },
    'tools/list': {
      tools: [
        {
          name: 'ping',
          description: 'TEXT-mcp-tool',
          inputSchema: { type: 'object' },
          annotations: { readOnlyHint: true },
        },
      ],
    },
    'tools/call': { content: [{ type: 'text', text: 'TEXT-mcp-result' }] },
  }[method];
  const responseBody = result ? { result } : { error: { code: -32601, message: 'no such method' } };
  response
    .writeHead(200, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', id, ...responseBody }));
}

/** Returns the stream events of one message: the tool call `call`, or the text "ok" if there is none. */
function createMessageEvents({ id, model }, call, callId) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = call ? { type: 'tool_use', id: callId, name: call.name, input: {} } : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text: 'ok' };
  return [
    { type: 'message_start', message: { id, type: 'message', role: 'assistant', model, content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

/**
 * Replays `calls`, one tool call per turn. A null entry, or the end of `calls`, ends the turn with plain text.
 * `requests` records the body of each Messages request, and `hits` records every HTTP request.
 */
export async function startMock(calls) {
  const requests = [];
  const hits = [];
  let turn = 0;
  const server = await startServer(async (request, response) => {
    const { method, url, headers } = request;
    hits.push({ method, url, headers });
    const { pathname } = new URL(url, 'http://mock'); // A request to a proxy names the whole URL.
    if (method === 'POST' && pathname.startsWith('/mcp')) return handleMcpRequest(await json(request), response);
    if (pathname !== '/v1/messages') return response.writeHead(404).end();
    const body = await json(request);
    requests.push(body);
    const index = body.tools?.length ? turn++ : -1; // Side requests carry no tools.
    sendEvents(
      response,
      createMessageEvents({ id: `msg_${requests.length}`, model: body.model }, calls[index], `toolu_${index}`),
    );
  });
  return { ...server, requests, hits };
}
