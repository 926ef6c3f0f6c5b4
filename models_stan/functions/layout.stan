// From the vector `x` to the model's values. models_stan/layout.py does the same, and says why.

/** Roughly the variance of the logistic noise in a decision to stop. */
real step_variance() {
  return 2;
}

/** The shared parameters in their own units. Under the hazard form the last becomes the log SD of a. */
vector shared_values(vector x, vector unit, int hazard) {
  int G = rows(unit);
  vector[G] values = x[1:G] .* unit;
  if (hazard) {
    values[G] = 0.5 * log(step_variance() * (inv_square(x[G]) - 1));
  }
  return values;
}

/** Each study's values, a row each: the population's, plus deviations in the first V columns. */
matrix study_values(vector x, int K, int J, int V) {
  matrix[K, J] values = rep_matrix(x[1:J]', K);
  if (V > 0) {
    values[:, 1:V] += to_matrix(tail(x, K * V), K, V, 0);
  }
  return values;
}
