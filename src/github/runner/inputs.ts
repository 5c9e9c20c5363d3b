import { getInput } from '@actions/core';
import { posix } from 'node:path';
import { CONFIG_PATH, type ConfigOverrides, FAIL_ON_LEVELS, PORTABILITY_LEVELS } from '../../config/config.ts';
import { RunError } from '../../core/errors.ts';
import { formatList, quoteText } from '../../core/text/strings.ts';

export interface ActionInputs {
  token: string;
  /** Reads team membership, which the workflow's own token cannot. */
  membersToken: string | undefined;
  /** Undefined for the default path, at which the file is optional. */
  configPath: string | undefined;
  /** An organisation's policy, as YAML. */
  policy: string | undefined;
  overrides: ConfigOverrides;
  scope: 'changed' | 'all';
  comment: boolean;
  sarifFile: string;
  reportFile: string;
}

function readEnumInput<Value extends string>(name: string, values: readonly Value[]): Value | undefined {
  const rawValue = getInput(name);
  const value = values.find((candidate) => candidate === rawValue.toLowerCase());
  if (value !== undefined || rawValue === '') return value;
  const quotedValues = values.map((candidate) => quoteText(candidate));
  throw new RunError(
    `The input ${quoteText(name)} is ${quoteText(rawValue)}, but must be ${formatList(quotedValues, 5, 'or')}.`,
  );
}

export function readInputs(): ActionInputs {
  const token = getInput('github-token');
  if (!token) throw new RunError("The input `github-token` is empty. Omit it to use the workflow's own token.");
  const configPath = posix.normalize(getInput('config') || CONFIG_PATH);
  return {
    token,
    membersToken: getInput('members-token') || undefined,
    configPath: configPath === CONFIG_PATH ? undefined : configPath,
    // Trimming would remove the indentation of the first YAML line only.
    policy: getInput('policy') ? getInput('policy', { trimWhitespace: false }) : undefined,
    overrides: {
      portability: readEnumInput('portability', PORTABILITY_LEVELS),
      failOn: readEnumInput('fail-on', FAIL_ON_LEVELS),
    },
    scope: readEnumInput('scope', ['changed', 'all']) ?? 'changed',
    comment: readEnumInput('comment', ['true', 'false']) !== 'false',
    sarifFile: getInput('sarif-file'),
    reportFile: getInput('report-file'),
  };
}
