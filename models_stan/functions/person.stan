// The parts of one person's likelihood. Vectors have a row per person; matrices also have a column
// per value of their alpha. demandpool/demand/model/*_likelihood.py hold the same density.

/** The demand equation: log consumption is log intensity plus delta times this. It is 0 at a padding price of 0. */
matrix decline(vector alpha, real shape, data matrix prices) {
  return expm1(diag_pre_multiply(-pow(alpha, shape), pow(prices, shape)));
}

/** 1, the value, its square and so on. */
vector powers_of(real value, int count) {
  vector[count] powers = ones_vector(count);
  for (power in 2:count) {
    powers[power] = powers[power - 1] * value;
  }
  return powers;
}

/** The share of b's variance that a person's answers leave, given its ratio to one answer's variance. */
vector unexplained_share(real ratio, data vector purchases) {
  return inv(1 + rep_vector(ratio, rows(purchases)) .* purchases);
}

/**
 * Log density of a person's log quantities about their own mean, and of c, less all that does not
 * depend on the node.
 *
 * @param squares Sum of squares of the log quantities about their mean.
 * @param decline_squares Sum of squares of the decline about its mean.
 * @param decline_products Sum of products of the two.
 */
matrix curve_log_density(matrix c, real sd_c, vector delta, real sigma, data vector squares, matrix decline_squares,
    matrix decline_products) {
  real precision = inv_square(sigma);
  return diag_pre_multiply(precision * delta, decline_products)
         - diag_pre_multiply((0.5 * precision) * square(delta), decline_squares)
         - rep_matrix(rep_vector(0.5 * precision, rows(c)) .* squares, cols(c))
         - (0.5 * inv_square(sd_c)) * square(c);
}

/**
 * Twice the probability that a person's breakpoint lies in their interval. Callers mirror the
 * interval into the lower tail, where the difference keeps its digits.
 *
 * @param inner, outer The stopping predictor, without a, at the two ends of the interval.
 * @param side 1 where `inner` is at the first zero, -1 where it is at the last purchase.
 * @param closed 1 where the interval has both ends.
 */
matrix twice_breakpoint_probability(matrix a_mean, vector a_variance, vector inner, vector outer, data vector side,
    data matrix closed) {
  vector[rows(side)] scale = (-inv(sqrt2()) * side) .* inv(sqrt(a_variance));
  matrix[rows(side), cols(closed)] a = diag_pre_multiply(scale, a_mean);
  return erfc(a + rep_matrix(scale .* inner, cols(closed)))
      - closed .* erfc(a + rep_matrix(scale .* outer, cols(closed)));
}
