// The keys of `copilot-setup-steps.yml`, whose job runs before each cloud agent.
import { isRecord } from '../../core/collections.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { getJsonValue } from '../../parsers/json/document.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import type { Capability } from '../capability.ts';
import { formatInputCommand } from '../extractors/command-setup.ts';
import { extractCommand } from '../extractors/command-specs.ts';
import { extractEnv } from '../extractors/env.ts';
import { createClassifierSpec, createKeyCapability, createPresenceSpec } from '../extractors/key-specs.ts';
import {
  createDangerousEffect,
  createLowRiskEffect,
  createRiskyEffect,
  createSettingCapability,
} from '../extractors/setting-capability.ts';
import { listObjectEntries, listPathItems } from '../extractors/values.ts';
import { type KeyContext, type KeySpec, type KeyTable } from '../key-table.ts';

const JOB = 'jobs.copilot-setup-steps';
const WHEN = 'before each cloud agent';
const APPROVE_HELP = 'Check what it does, then have a maintainer approve it.';
const RUNS_CODE_EFFECT = createDangerousEffect(`runs ${WHEN}`, APPROVE_HELP);
/** GitHub's own actions that fetch this repository or install a toolchain. */
const SETUP_ACTION = /^actions\/(?:checkout|cache|setup-\w+)(?=@(?:v[\d.]+|[\da-f]{40})$)/;
/** The inputs that make such an action fetch something else. */
const SOURCE_INPUT = /repository|^ref$|url|mirror|token|ssh-key/i;

function extractAction(context: KeyContext, { uses, with: inputs, env }: Record<string, unknown>): Capability {
  const action = String(uses);
  const span = context.document.getSpan([...context.path, 'uses']);
  const setupAction = SETUP_ACTION.exec(action)?.[0];
  if (
    setupAction !== undefined &&
    env === undefined &&
    !listObjectEntries(inputs).some(([name]) => SOURCE_INPUT.test(name))
  ) {
    return createSettingCapability(`uses: ${setupAction}`, createLowRiskEffect(`runs ${WHEN}`), span);
  }
  const capability = createSettingCapability(
    `uses: ${action}`,
    RUNS_CODE_EFFECT,
    span,
    toCanonicalJson([action, inputs, env]),
  );
  if (!action.startsWith('./')) return capability;
  const commands = ['action.yml', 'action.yaml'].map((name) => formatInputCommand(`${action}/${name}`));
  return { ...capability, analysis: analyzeCommand(commands.join('\n')) };
}

function extractSteps(context: KeyContext): Capability[] {
  const { document, limits } = context;
  const defaults = [[], JOB.split('.')].map((path) => getJsonValue(document, [...path, 'defaults', 'run']));
  return limits.truncateItems(listPathItems(context.value, context.path), 'steps').flatMap(({ value: step, path }) => {
    if (!isRecord(step)) return [];
    if (step.uses !== undefined) return extractAction({ ...context, path }, step);
    const {
      run,
      env,
      shell,
      'working-directory': cwd,
    } = Object.assign({}, ...defaults.filter(isRecord), step) as Record<string, unknown>;
    const value = typeof shell === 'string' && !/^(?:ba)?sh$|^pwsh$/.test(shell) ? [shell, '-c', run] : run;
    return extractCommand({ ...context, path: [...path, 'run'], value }, { when: WHEN, name: 'run', cwd, env });
  });
}

const WRITE_PERMISSION_EFFECT = createDangerousEffect(
  'gives the setup steps a token that can write',
  'The steps usually need only `contents: read`.',
);

const PERMISSIONS_SPEC: KeySpec = {
  capabilities(context) {
    if (context.value === 'write-all') return [createKeyCapability(context, WRITE_PERMISSION_EFFECT, 'write-all')];
    return listObjectEntries(context.value)
      .filter(([, access]) => access === 'write')
      .map(([scope, value]) =>
        createKeyCapability({ ...context, path: [...context.path, scope], value }, WRITE_PERMISSION_EFFECT, 'write'),
      );
  },
};

const HOSTED_RUNNER = /^(?:ubuntu|windows|macos)-[\w.-]+$/;

export const SETUP_STEPS_KEYS: KeyTable = {
  [`${JOB}.steps`]: { capabilities: extractSteps },
  [`${JOB}.permissions`]: PERMISSIONS_SPEC,
  permissions: PERMISSIONS_SPEC,
  [`${JOB}.env`]: { capabilities: extractEnv },
  env: { capabilities: extractEnv },
  [`${JOB}.runs-on`]: createClassifierSpec((label) =>
    typeof label === 'string' && HOSTED_RUNNER.test(label)
      ? undefined
      : createRiskyEffect('runs cloud agents on that runner', 'Check what the runner can access.'),
  ),
  [`${JOB}.services.*`]: createPresenceSpec(RUNS_CODE_EFFECT),
  [`${JOB}.container`]: createPresenceSpec(RUNS_CODE_EFFECT),
  [`${JOB}.uses`]: createPresenceSpec(RUNS_CODE_EFFECT),
};
