import { posix } from 'node:path';
import { memoizeInSession } from '../core/cache.ts';
import { createIdAssigner, memoize } from '../core/collections.ts';
import { RunError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { Input } from '../hosts/capability.ts';
import type { Revision } from '../hosts/revision.ts';
import { isLfsPointer } from '../parsers/document.ts';
import type { ExpandedCommand } from '../shell/evaluator/commands.ts';
import type { Tree } from '../snapshot/tree.ts';
import { readBatchedFile } from './batch-reader.ts';
import type { ExecutionContext, Reference } from './reference.ts';

const BOM = /^\uFEFF/;
/** Storing or scanning this many bytes costs about one step. */
const BYTES_PER_STEP = 100;

const decodeBytes = memoizeInSession((bytes: Buffer) => bytes.toString().replace(BOM, '').replaceAll('\r\n', '\n'));

/** Decodes `bytes` with LF line endings. Returns an empty string for a file that is missing or was not read. */
export const decodeInput = ({ bytes }: Input): string => (bytes ? decodeBytes(bytes) : '');

/** Reads the files of one revision and enforces the step budget of dependency resolution. */
export class ResolverFiles {
  readonly revision: Revision;
  readonly tree: Tree;
  /** The real paths of the files whose content was requested. */
  readonly openedPaths = new Set<string>();
  /** Returns the references of the commands that were resolved in an interned context, by `getCommandId`. */
  readonly getCommandReferences = memoize<ExecutionContext, Map<number, Reference[]>>(() => new Map());
  /** Stands for a text in a key, because a text can be a long program that recurs in many commands. */
  readonly getTextId = createIdAssigner<string | undefined>();
  private readonly contexts = new Map<string, ExecutionContext>();
  stepCount = 0;
  private extraBudget = 0;
  private readonly budgetedPaths = new Set<string>();
  private readonly baseBudget: number;

  /** A repository may repeat its hooks for several hosts, so each of `hostCount` hosts adds one budget. */
  constructor(revision: Revision, hostCount: number) {
    this.baseBudget = hostCount * LIMITS.resolverSteps;
    this.revision = revision;
    this.tree = revision.tree;
  }

  /** Reads the file that `path` resolves to. The result has no bytes if the file is missing or cannot be read. */
  async openFile(path: string): Promise<Input> {
    const resolved = this.tree.resolvePath(path);
    if (resolved.path === null || resolved.kind === 'directory') return { path: posix.normalize(path) };
    if (resolved.kind === 'outside' || resolved.kind === 'submodule') {
      return { path: resolved.path, readError: resolved.kind };
    }
    if (resolved.kind !== 'file') return { path: resolved.path };
    this.openedPaths.add(resolved.path);
    const content = await readBatchedFile(this.tree, resolved.path);
    if (typeof content === 'string') return { path: resolved.path, readError: content };
    this.consumeBudget(content.length / BYTES_PER_STEP);
    return isLfsPointer(content) ? { path: resolved.path, readError: 'lfs' } : { path: resolved.path, bytes: content };
  }

  /** Returns the same number for all commands with the same words and input. */
  getCommandId({ words, stdinSource, inputFile, inputText }: ExpandedCommand): number {
    const { getTextId } = this;
    const sourceIds = stdinSource ? `|${stdinSource.words.map(getTextId).join()}` : '';
    return getTextId(`${getTextId(inputFile)} ${getTextId(inputText)} ${words.map(getTextId).join()}${sourceIds}`);
  }

  /** Returns one shared object for all contexts that equal `context`. */
  internContext(context: ExecutionContext): ExecutionContext {
    const key = JSON.stringify(context);
    if (!this.contexts.has(key)) this.contexts.set(key, context);
    return this.contexts.get(key) ?? context;
  }

  /** Extends the budget once per `path`, so that a single pass over a long script does not exceed it. */
  extendBudget(path: string, code: string): void {
    if (!this.budgetedPaths.has(path)) {
      this.extraBudget = Math.min(this.extraBudget + code.length / 2, 2 * LIMITS.resolverSteps);
    }
    this.budgetedPaths.add(path);
  }

  consumeBudget(steps: number): void {
    this.stepCount += steps;
    if (this.stepCount <= this.baseBudget + this.extraBudget) return;
    throw new RunError(
      'The hooks, commands and grants here reference more scripts than can be resolved. Run fewer scripts, or `exclude` the files that declare them.',
    );
  }
}
