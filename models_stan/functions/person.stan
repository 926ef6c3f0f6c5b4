// One person's likelihood with their three effects integrated out: intensity (b) and stopping (a)
// in closed form, alpha (c) over fixed nodes. Vectors have a row per person; matrices also have a
// column per node. analysis/person_posterior.py holds the same density.

/**
 * Probability that a standard normal lies below `inner` and, where `closed` is 1, above `outer`.
 * Callers mirror the interval into the lower tail, where the difference keeps its digits.
 * Both bounds come multiplied by -1 / sqrt(2), and the result is doubled, to save passes.
 */
matrix twice_normal_interval(matrix inner, matrix outer, data matrix closed) {
  return erfc(inner) - closed .* erfc(outer);
}

/**
 * Log density of a person's log quantities about their own mean, and of c, less all that does not
 * depend on the node. A curve's shape is exp(-alpha * price) - 1.
 *
 * @param squares Sum of squares of the log quantities about their mean.
 * @param shape_squares Sum of squares of the shape about its mean.
 * @param shape_products Sum of products of the two.
 */
matrix shape_log_density(matrix c, real sd_c, vector delta, real sigma, data vector squares,
                         data matrix shape_squares, data matrix shape_products) {
  real precision = inv_square(sigma);
  return diag_pre_multiply(precision * delta, shape_products)
         - diag_pre_multiply((0.5 * precision) * square(delta), shape_squares)
         - rep_matrix(rep_vector(0.5 * precision, rows(c)) .* squares, cols(c))
         - (0.5 * inv_square(sd_c)) * square(c);
}

/**
 * Each person's log likelihood under the breakpoint model, less (purchases + 1) * log(2 pi) / 2.
 *
 * @param level Mean log quantity less the log intensity that study and covariates predict.
 * @param c Each node less the alpha that study and covariates predict, on the link scale.
 * @param inner, outer The stopping predictor, without a, at the two ends of the person's interval.
 * @param side 1 where `inner` is at the first zero, -1 where it is at the last purchase.
 * @param closed 1 where the interval has both ends.
 */
vector breakpoint_log_likelihoods(vector level, matrix c, vector delta, vector inner, vector outer,
                                  real sigma, real sd_c, real sd_b, real b_on_c, real a_on_c, real a_on_b,
                                  data vector purchases, data vector squares, data vector side,
                                  data matrix closed, data matrix log_weight, data matrix shape_mean,
                                  data matrix shape_squares, data matrix shape_products) {
  int Q = cols(c);

  // The mean residual is normal given c, and it alone carries b.
  matrix[rows(c), Q] residual = rep_matrix(level, Q) - diag_pre_multiply(delta, shape_mean) - b_on_c * c;
  vector[rows(c)] b_unexplained = inv(1 + rep_vector(square(sd_b / sigma), rows(c)) .* purchases);
  vector[rows(c)] precision = inv_square(sigma) * (purchases .* b_unexplained);
  matrix[rows(c), Q] weighted = diag_pre_multiply(precision, residual);

  // Given c and that residual, a is normal too.
  vector[rows(c)] scale = (-inv(sqrt2()) * side) .* inv(sqrt(1 + square(a_on_b * sd_b) * b_unexplained));
  matrix[rows(c), Q] a = diag_pre_multiply(scale, a_on_c * c + (a_on_b * square(sd_b)) * weighted);
  matrix[rows(c), Q] stopping = twice_normal_interval(a + rep_matrix(scale .* inner, Q),
                                                      a + rep_matrix(scale .* outer, Q), closed);

  matrix[rows(c), Q] consumption = log_weight - 0.5 * (weighted .* residual)
                                   + shape_log_density(c, sd_c, delta, sigma, squares, shape_squares, shape_products);
  vector[rows(c)] total = (exp(consumption) .* stopping) * rep_vector(0.5, Q);
  return log(total) + 0.5 * log(b_unexplained) - rep_vector(log(sigma), rows(c)) .* purchases - log(sd_c);
}
