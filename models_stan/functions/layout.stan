// From the vector `x` to the model's values. demandpool/demand/sampler/layout.py does the same, and says why.

/** Roughly the variance of the logistic noise in a decision to stop. */
real step_variance() {
  return 2;
}

/** The shared parameters in their own units. Under the hazard form the last becomes the log SD of a. */
vector shared_values(vector x, vector unit, int hazard) {
  int n_shared = rows(unit);
  vector[n_shared] values = x[1:n_shared] .* unit;
  if (hazard) {
    values[n_shared] = 0.5 * log(step_variance() * (inv_square(x[n_shared]) - 1));
  }
  return values;
}

/** Each study's values, a row each: the population's, plus deviations in the first `n_varying` columns. */
matrix study_values(vector x, int n_studies, int n_families, int n_varying) {
  matrix[n_studies, n_families] values = rep_matrix(x[1:n_families]', n_studies);
  if (n_varying > 0) {
    values[:, 1:n_varying] += to_matrix(tail(x, n_studies * n_varying), n_studies, n_varying, 0);
  }
  return values;
}
