// The HTTP server shared by the mock model APIs.
import { once } from 'node:events';
import http from 'node:http';

/** Serves `handleRequest` on a free port of the loopback interface. */
export async function startServer(handleRequest) {
  const server = http.createServer(handleRequest);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/** Responds with server-sent events. The `type` of an event, if present, is its event name. */
export function sendEvents(response, events) {
  const formatEvent = (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(formatEvent).join(''));
}
