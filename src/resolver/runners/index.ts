import type { ResolverFiles } from '../files.ts';
import { resolveJust } from '../just/resolve.ts';
import { resolveMake } from '../make/resolve.ts';
import { createUnresolvedReference, type ResolverResult, type RunnerReference } from '../reference.ts';
import { resolveComposer } from './composer.ts';
import { resolveBareSpecifier } from './dependencies.ts';
import { resolveDeno } from './deno.ts';
import { resolvePackageMain, resolveSubpathImport } from './entry-points.ts';
import { classifyRunnerArguments } from './options.ts';
import { resolvePackageManager } from './package-manager.ts';
import { resolveConcurrently, resolveMonorepoTasks, resolveNodeRun, resolveNpmRunAll } from './script-runners.ts';
import { resolveStartupFiles } from './startup.ts';
import { resolveGit, resolveTaskFiles } from './task-files.ts';
import { resolveToolConfig } from './tool-config.ts';
import { resolveExecutedVariable } from './variables.ts';

type RunnerResolver = (
  reference: RunnerReference,
  files: ResolverFiles,
) => ResolverResult[] | Promise<ResolverResult[]>;

const RUNNER_RESOLVERS = new Map<string, RunnerResolver>([
  ['make', resolveMake],
  ['just', resolveJust],
  ['npm', resolvePackageManager],
  ['pnpm', resolvePackageManager],
  ['yarn', resolvePackageManager],
  ['bun', resolvePackageManager],
  ['deno', resolveDeno],
  ['node', resolveNodeRun],
  ['npm-run-all', resolveNpmRunAll],
  ['concurrently', resolveConcurrently],
  ['turbo', resolveMonorepoTasks],
  ['nx', resolveMonorepoTasks],
  ['composer', resolveComposer],
  ['git', resolveGit],
  ['startup', resolveStartupFiles],
  ['variable', resolveExecutedVariable],
  ['main', resolvePackageMain],
  ['imports', resolveSubpathImport],
  ['bare-specifier', resolveBareSpecifier],
  ['tool-config', resolveToolConfig],
]);

export async function resolveRunner(reference: RunnerReference, files: ResolverFiles): Promise<ResolverResult[]> {
  const { program, args, context } = reference;
  const results = await (RUNNER_RESOLVERS.get(program) ?? resolveTaskFiles)(reference, files);
  const reason = classifyRunnerArguments(reference, results);
  if (reason === undefined) return results;
  return [...results, { references: [createUnresolvedReference(reason, [program, ...args].join(' '), context)] }];
}
