export function computeDotProduct(left, right, length = left.length) {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += left[i] * right[i];
  return sum;
}

/** Solves `matrix · x = values` by Cholesky's method, given the lower triangle of a positive definite matrix. */
export function solveCholesky(lowerTriangle, values) {
  const factor = lowerTriangle.map((row) => Float64Array.from(row));
  factor.forEach((row, i) => {
    for (let j = 0; j < i; j++) row[j] = (row[j] - computeDotProduct(row, factor[j], j)) / factor[j][j];
    row[i] = Math.sqrt(row[i] - computeDotProduct(row, row, i));
  });

  const x = Float64Array.from(values);
  factor.forEach((row, i) => {
    x[i] = (x[i] - computeDotProduct(row, x, i)) / row[i];
  });
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] /= factor[i][i];
    for (let j = 0; j < i; j++) x[j] -= factor[i][j] * x[i];
  }
  return x;
}
