import type { Rule } from '../rule.ts';
import { bodyTooLong } from './body-too-long.ts';
import { compactionCut } from './compaction-cut.ts';
import { descriptionTruncated } from './description-truncated.ts';
import { listingOverBudget } from './listing-over-budget.ts';
import { tokenBudget } from './token-budget.ts';

export const COST_RULES: readonly Rule[] = [
  tokenBudget,
  bodyTooLong,
  descriptionTruncated,
  listingOverBudget,
  compactionCut,
];
