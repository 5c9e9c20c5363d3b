// Ridge regression toward the priors. There are far more weights than texts, so it is solved in its dual form.
import { computeDotProduct, solveCholesky } from './algebra.js';
import { MOVES } from './state-machine.js';
import { GRAM_SLOTS } from './tables.js';

/** The prior standard deviation of a weight, in tokens. */
const GRAM_SPREAD = 0.3;
const RARITY_SPREAD = 0.14;
const RARITY_LEVELS = 10;
/** The variance that no weight explains, for each token of a text. */
const NOISE = 0.02;
/** The estimator rounds up, which adds this many tokens on average. */
const ROUNDING = 0.5;

const TERMS = [...new Map(MOVES.flatMap(({ terms }) => terms).map((term) => [term.name, term])).values()];

/**
 * Returns the dot product of the gram counts of each pair of samples, as a lower triangle. It is the same for every
 * fold.
 */
function computeGramProducts(samples) {
  return samples.map((sample, i) => {
    const counts = new Float64Array(GRAM_SLOTS);
    sample.slots.forEach((slot, k) => (counts[slot] = sample.slotCounts[k]));
    return Float64Array.from(samples.slice(0, i + 1), (otherSample) => sumOverGrams(otherSample, counts));
  });
}

function sumOverGrams({ slots, slotCounts }, bySlot) {
  let sum = 0;
  for (let k = 0; k < slots.length; k++) sum += slotCounts[k] * bySlot[slots[k]];
  return sum;
}

/**
 * Returns the frequency of each gram across repositories, on a logarithmic scale. The largest contributor is excluded;
 * otherwise one repository's jargon would appear common during fitting and rare in use.
 */
function computeGramFrequencies(samples) {
  const total = new Float64Array(GRAM_SLOTS);
  const largestContribution = new Float64Array(GRAM_SLOTS);
  for (const repository of new Set(samples.map((sample) => sample.repository))) {
    const counts = new Float64Array(GRAM_SLOTS);
    for (const { slots, slotCounts } of samples.filter((sample) => sample.repository === repository)) {
      slots.forEach((slot, k) => (counts[slot] += slotCounts[k]));
    }
    counts.forEach((count, slot) => {
      total[slot] += Math.sqrt(count);
      largestContribution[slot] = Math.max(largestContribution[slot], Math.sqrt(count));
    });
  }
  return total.map((sum, slot) => Math.log2(1 + sum - largestContribution[slot]));
}

/**
 * Returns, for each frequency level, the grams below it. Rare grams split into more tokens, whether or not they occur
 * in the training data.
 */
function computeRarityLevels(samples) {
  const frequencies = computeGramFrequencies(samples);
  return Array.from({ length: RARITY_LEVELS }, (_, level) =>
    frequencies.map((value, slot) => (slot === 0 ? 0 : Math.max(0, Math.min(1, level + 1 - value)))),
  );
}

const getTermCount = (sample, term) => sample.termCounts.get(term.name) ?? 0;
const computePriorTokens = (sample) => TERMS.reduce((sum, term) => sum + getTermCount(sample, term) * term.prior, 0);

/** Returns a function that fits weights to any subsequence of `samples`. */
export function createFitter(samples) {
  const products = computeGramProducts(samples);

  return (training) => {
    const levels = computeRarityLevels(training);
    const features = training.map((sample) =>
      Float64Array.of(
        ...TERMS.map((term) => getTermCount(sample, term) * term.spread),
        ...levels.map((level) => sumOverGrams(sample, level) * RARITY_SPREAD),
      ),
    );
    const covariance = training.map((sample, i) => {
      const row = new Float64Array(i + 1);
      for (let j = 0; j <= i; j++) {
        row[j] =
          computeDotProduct(features[i], features[j]) + GRAM_SPREAD ** 2 * products[sample.index][training[j].index];
      }
      row[i] += NOISE * sample.tokens;
      return row;
    });
    const influences = solveCholesky(
      covariance,
      training.map((sample) => sample.tokens - ROUNDING - computePriorTokens(sample)),
    );
    const computeFeatureWeight = (feature) => features.reduce((sum, row, i) => sum + influences[i] * row[feature], 0);

    const termTokens = new Map(
      TERMS.map(({ name, prior, spread }, k) => [name, prior + spread * computeFeatureWeight(k)]),
    );
    const gramTokens = new Float64Array(GRAM_SLOTS);
    levels.forEach((level, k) => {
      const tokens = RARITY_SPREAD * computeFeatureWeight(TERMS.length + k);
      level.forEach((share, slot) => (gramTokens[slot] += share * tokens));
    });
    training.forEach(({ slots, slotCounts }, i) => {
      slots.forEach((slot, k) => (gramTokens[slot] += GRAM_SPREAD ** 2 * influences[i] * slotCounts[k]));
    });
    return { termTokens, gramTokens };
  };
}
