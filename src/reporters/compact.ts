// One line per finding, in the compiler diagnostic format that editors parse.
import type { Finding } from '../core/finding.ts';
import { escapeLogLine } from './escape.ts';

export const formatCompactLine = ({ line, column, severity, message, rule }: Finding, displayPath: string): string =>
  escapeLogLine(`${displayPath}:${line}:${column}: ${severity}: ${message} [${rule}]`);

export const formatCompact = (findings: readonly Finding[], toDisplayPath: (path: string) => string): string =>
  findings.map((finding) => `${formatCompactLine(finding, toDisplayPath(finding.path))}\n`).join('');
