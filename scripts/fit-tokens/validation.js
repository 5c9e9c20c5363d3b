// Measures the error on held-out texts, using the estimator's scan and the rounded tables.
import { computeTokenCount } from '../../src/core/tokens/scan.ts';
import { buildTables } from './tables.js';

/** Estimates each sample with weights fitted to the samples of every other fold. */
export function runCrossValidation(samples, fitWeights, getFold) {
  const estimates = new Map();
  for (const fold of new Set(samples.map(getFold))) {
    const tables = buildTables(fitWeights(samples.filter((sample) => getFold(sample) !== fold)));
    for (const sample of samples.filter((candidate) => getFold(candidate) === fold)) {
      estimates.set(sample, computeTokenCount(tables, sample.utf8));
    }
  }
  return estimates;
}

function formatErrorCells(samples, getEstimate) {
  const errors = samples.map((sample) => Math.abs(getEstimate(sample) / sample.tokens - 1)).sort((a, b) => a - b);
  return [0.5, 0.95].map((quantile) => `${(100 * errors[Math.floor(quantile * errors.length)]).toFixed(1)}%`);
}

/** Returns a Markdown table with a row for each named group of samples. */
export function formatErrorTable(groups, estimates) {
  const header = ['Texts', 'Count', 'Repositories', 'Median', 'p95', 'Chars/4 median', 'Chars/4 p95'];
  const rows = Object.entries(groups)
    .filter(([, samples]) => samples.length > 0)
    .map(([name, samples]) => [
      name,
      samples.length,
      new Set(samples.map(({ repository }) => repository)).size,
      ...formatErrorCells(samples, (sample) => estimates.get(sample)),
      ...formatErrorCells(samples, ({ text }) => text.length / 4),
    ]);
  return [header, header.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
