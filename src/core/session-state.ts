// The caches and budgets of one session. Deeply nested pure functions reach them through the async context, so that
// overlapping sessions share nothing. Budgets count steps, not time, so that results are deterministic.
import { AsyncLocalStorage } from 'node:async_hooks';
import { RunError } from './errors.ts';
import { LIMITS } from './limits.ts';

const BUDGETS = {
  grantComparisons: {
    limit: LIMITS.grantComparisons,
    errorMessage: 'There are too many permission rules to compare them all. Use fewer, or change fewer at a time.',
  },
  commands: {
    limit: LIMITS.totalCommands,
    errorMessage: 'There are too many hooks and commands to review. Check fewer files at a time, or `exclude` some.',
  },
  findings: {
    limit: LIMITS.totalFindings,
    errorMessage: 'There are too many findings to report. Check fewer files at a time, or `exclude` some.',
  },
} as const;

type BudgetName = keyof typeof BUDGETS;

const activeState = new AsyncLocalStorage<SessionState>();

/** The state of one request of a session. */
export class SessionState {
  /** Results memoized by object identity, by the function that computed them. All requests of a session share them. */
  readonly weakStores: Map<object, unknown>;
  /** Results memoized by value, and shared instances. Nothing evicts these, so they last for one request. */
  readonly stores = new Map<object, unknown>();
  readonly stepCounts = new Map<BudgetName, number>();

  constructor(weakStores = new Map<object, unknown>()) {
    this.weakStores = weakStores;
  }

  /** Calls `runTask` with this state active, across every `await` in it. */
  run<T>(runTask: () => T): T {
    return activeState.run(this, runTask);
  }
}

/** Returns the state of the session that the caller runs in, if any. */
export const findSessionState = (): SessionState | undefined => activeState.getStore();

/** Adds `amount` to the request's usage of `budgetName`. Throws a `RunError` if the total exceeds the limit. */
export function consumeBudget(budgetName: BudgetName, amount: number): void {
  const stepCounts = findSessionState()?.stepCounts;
  const total = (stepCounts?.get(budgetName) ?? 0) + amount;
  stepCounts?.set(budgetName, total);
  if (total > BUDGETS[budgetName].limit) throw new RunError(BUDGETS[budgetName].errorMessage);
}

/** Returns the request's singleton instance of `Class`. */
export function getSharedInstance<T>(Class: new () => T): T {
  const stores = findSessionState()?.stores;
  const instance = (stores?.get(Class) as T | undefined) ?? new Class();
  stores?.set(Class, instance);
  return instance;
}
