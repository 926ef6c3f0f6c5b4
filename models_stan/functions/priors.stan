/** An inverse-Wishart prior on the covariance of (a, b, c), as a log density of its chain of regressions. */
real inverse_wishart_of_chain(real log_sd_c, real log_sd_b, real log_sd_a, real b_on_c, real a_on_c, real a_on_b,
    data real df, data matrix scale) {
  vector[3] log_sd = [log_sd_a, log_sd_b, log_sd_c]';
  // Each column takes the effects to one of the chain's independent residuals.
  matrix[3, 3] residuals = [[1, 0, 0], [-a_on_b, 1, 0], [a_on_b * b_on_c - a_on_c, -b_on_c, 1]];
  return dot_product([2, 4, 6] - (df + 4), log_sd)
      - 0.5 * columns_dot_product(residuals, scale * residuals) * exp(-2 * log_sd);
}
