import { setOutput } from '@actions/core';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sumValues } from '../../core/collections.ts';
import { getErrorMessage } from '../../core/errors.ts';
import type { Severity } from '../../core/finding.ts';
import type { Report } from '../../engine/report/report.ts';
import { formatJson } from '../../reporters/json.ts';
import { formatSarif } from '../../reporters/sarif.ts';
import { sumTokenDeltas } from '../../reporters/summary/costs.ts';
import type { ActionInputs } from './inputs.ts';
import { logAnnotation } from './log.ts';

function tryWrite(description: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    logAnnotation('warning', `Could not write ${description}: ${getErrorMessage(error)}`);
  }
}

export function writeJobSummary(markdown: string): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  tryWrite('the job summary', () => {
    if (path) appendFileSync(path, markdown);
  });
}

export function writeOutputs(outputs: Record<string, string | number | boolean>): void {
  tryWrite('the outputs', () => {
    for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
  });
}

type OutputSource = Pick<Report, 'verdict' | 'findings' | 'skills' | 'files' | 'permissionChanges'>;

export const EMPTY_REPORT: OutputSource = {
  verdict: 'pass',
  findings: [],
  skills: [],
  files: [],
  permissionChanges: [],
};

export function createOutputs({ verdict, findings, skills, files, permissionChanges }: OutputSource) {
  const countNewFindings = (severity: Severity): number =>
    findings.filter((finding) => finding.new && finding.severity === severity).length;
  return {
    verdict,
    errors: countNewFindings('error'),
    warnings: countNewFindings('warning'),
    skills: skills.length,
    files: files.length,
    'permissions-widened': permissionChanges.some(({ direction }) => direction === 'widened'),
    'listing-tokens-delta':
      sumTokenDeltas(skills, 'listing') +
      sumValues(files, ({ tokens, base }) => tokens.listing - (base?.tokens.listing ?? 0)),
    'body-tokens-delta': sumTokenDeltas(skills, 'body'),
  };
}

export function writeReports(report: Report, { reportFile, sarifFile }: ActionInputs): void {
  const writeReportFile = (path: string, text: string): void => {
    tryWrite(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    });
  };
  if (reportFile) writeReportFile(reportFile, formatJson(report));
  if (sarifFile) writeReportFile(sarifFile, formatSarif(report));
}
