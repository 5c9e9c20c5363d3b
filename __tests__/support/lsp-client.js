// A minimal editor that runs the bundled language server over stdio.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { CLI } from './project.js';

const TIMEOUT_MS = 20_000;
const HEADER = /^Content-Length: (\d+)\r\n\r\n/;

export class LspClient {
  /** Every message from the server, in order. */
  messages = [];
  stderr = '';
  #events = new EventEmitter();
  #unparsedOutput = Buffer.alloc(0);
  #requestCount = 0;
  #versions = new Map();

  /** Relative file paths in the methods are resolved against `root`. */
  constructor(root, { args = ['--stdio'], nodeArgs = [], env = {} } = {}) {
    this.root = root;
    this.process = spawn(process.execPath, [...nodeArgs, CLI, 'lsp', ...args], {
      cwd: path.parse(root).root,
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...env },
    });
    this.exitCode = once(this.process, 'close').then(([exitCode]) => exitCode);
    this.process.stderr.on('data', (chunk) => (this.stderr += chunk));
    this.process.stdout.on('data', (chunk) => this.#parseOutput(chunk));
  }

  /** Output that is not a protocol message stays in the buffer, and `stop` returns it. */
  #parseOutput(chunk) {
    this.#unparsedOutput = Buffer.concat([this.#unparsedOutput, chunk]);
    for (let header; (header = HEADER.exec(this.#unparsedOutput.toString('latin1', 0, 40)));) {
      const end = header[0].length + Number(header[1]);
      if (this.#unparsedOutput.length < end) return;
      const message = JSON.parse(this.#unparsedOutput.toString('utf8', header[0].length, end));
      this.#unparsedOutput = this.#unparsedOutput.subarray(end);
      if (message.method && message.id !== undefined) this.#sendMessage({ id: message.id, result: null });
      this.messages.push(message);
      this.#events.emit('message');
    }
  }

  #sendMessage(message) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    this.process.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  /** Returns the first truthy result of `findValue`, which is called after each message. */
  async waitUntil(findValue) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    while (!findValue()) {
      await once(this.#events, 'message', { signal }).catch(() => {
        throw new Error(`Timed out after the message ${JSON.stringify(this.messages.at(-1))}. ${this.stderr}`);
      });
    }
    return findValue();
  }

  getUri(file) {
    return file.startsWith('untitled:') ? file : pathToFileURL(path.resolve(this.root, file)).href;
  }

  sendNotification(method, params) {
    this.#sendMessage({ method, params });
  }

  async sendRequest(method, params) {
    const id = ++this.#requestCount;
    this.#sendMessage({ id, method, params });
    const { result, error } = await this.waitUntil(() =>
      this.messages.findLast((message) => message.id === id && !message.method),
    );
    if (error) throw new Error(error.message);
    return result;
  }

  async initialize({ capabilities = {}, directories = ['.'] } = {}) {
    const workspaceFolders = directories.map((name) => ({ name, uri: this.getUri(name) }));
    await this.sendRequest('initialize', { processId: null, rootUri: null, capabilities, workspaceFolders });
    this.sendNotification('initialized', {});
  }

  /** Opens `file` with `text`, or replaces its text if it is open. */
  sendText(file, text) {
    const uri = this.getUri(file);
    const version = (this.#versions.get(uri) ?? 0) + 1;
    this.#versions.set(uri, version);
    const [method, params] =
      version === 1
        ? ['didOpen', { textDocument: { uri, version, languageId: 'plaintext', text } }]
        : ['didChange', { textDocument: { uri, version }, contentChanges: [{ text }] }];
    this.sendNotification(`textDocument/${method}`, params);
  }

  closeFile(file) {
    this.#versions.delete(this.getUri(file));
    this.sendNotification('textDocument/didClose', { textDocument: { uri: this.getUri(file) } });
  }

  /** Returns the latest diagnostics of `file`, once they are for its current version and satisfy `isExpected`. */
  waitForDiagnostics(file, isExpected = () => true) {
    const uri = this.getUri(file);
    return this.waitUntil(() => {
      const latest = this.messages.findLast(({ params }) => params?.uri === uri)?.params;
      return (
        latest && latest.version === this.#versions.get(uri) && isExpected(latest.diagnostics) && latest.diagnostics
      );
    });
  }

  lintText(file, text) {
    this.sendText(file, text);
    return this.waitForDiagnostics(file);
  }

  requestHover(file, line, character) {
    const params = { textDocument: { uri: this.getUri(file) }, position: { line, character } };
    return this.sendRequest('textDocument/hover', params);
  }

  /** Requests the code actions of the entire file. */
  requestCodeActions(file, only) {
    return this.sendRequest('textDocument/codeAction', {
      textDocument: { uri: this.getUri(file) },
      range: { start: { line: 0, character: 0 }, end: { line: 1_000_000, character: 0 } },
      context: { diagnostics: [], only },
    });
  }

  async stop() {
    await this.sendRequest('shutdown');
    this.sendNotification('exit');
    return { exitCode: await this.exitCode, stderr: this.stderr, unparsedOutput: this.#unparsedOutput.toString() };
  }
}
