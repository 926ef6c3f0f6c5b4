// The demand models with the person effects integrated out: b in closed form, c over fixed nodes, and
// a in closed form or once per pattern of answers. docs/model.md gives the equations.
functions {
  #include functions/layout.stan
  #include functions/person.stan
  #include functions/hazard.stan
  #include functions/priors.stan
  #include functions/whitening.stan
}
data {
  #include blocks/data.stan

  // A person who needs more than Q nodes has several of the N rows, one after another.
  int<lower=1> Q, H;                    // nodes in a row, and people
  array[H + 1] int<lower=1, upper=N + 1> first_row;
  matrix[N, Q] nodes, log_weight, shape_mean, shape_squares, shape_products;
  vector[N] person_weight;              // 0 after a person's first row
  real log_likelihood_offset;

  int<lower=0> C, S, A, L;              // patterns, most prices in a study, values of a, means of a
  array[N * hazard] int<lower=1, upper=C> pattern;
  matrix[C, S] asked;
  array[(K + 1) * hazard] int last_pattern, last_price;
  array[C] int<lower=1, upper=T> stop_price;
  vector[C] stopped, pattern_purchases;
  real mean_reach, a_reach;             // in SDs of a's mean, and of a about it
  row_vector[L] mean_knots;
  matrix[L, L] to_coefficients;

  // What these people and nodes miss of the full likelihood, to second order about `centre`.
  int<lower=0> R;                       // 0, or the length of x
  vector[R] centre, remainder_gradient;
  matrix[R, R] remainder_information;
}
transformed data {
  #include blocks/sizes.stan
  matrix[N * !hazard, Q] closed_at_nodes = rep_matrix(closed, Q);
  row_vector[A] a_grid = linspaced_row_vector(A, -1, 1);
  vector[N] person_share = person_weight / sum(person_weight);
  vector[H] summed_weight = person_weight[first_row[1:H]];
  array[N] int every_row = linspaced_int_array(N, 1, N);
  vector[N] ones = ones_vector(N);
}
parameters {
  vector[Z] z;
}
transformed parameters {
  #include blocks/parameters.stan
  real log_likelihood = log_likelihood_offset;
  {
    #include blocks/predictors.stan
    #include blocks/consumption.stan
    matrix[N, Q] terms = rep_matrix(0, N, Q);
    if (hazard) {
      real middle = dot_product(person_share, stopping);
      vector[N] own_shift = stopping - middle;
      vector[T] log_odds = threshold + middle;
      real from_b = square(a_on_b) * var_b;
      real half_width = mean_reach * sqrt(dot_product(person_share, square(own_shift)) + square(a_on_c * sd_c) + from_b + 0.01);
      real span = half_width + a_reach * sqrt(var_a + from_b);
      row_vector[A] a = rep_row_vector(span, A) .* a_grid;
      row_vector[L] tilt = rep_row_vector(half_width / var_a, L) .* mean_knots;
      vector[C] variance = var_a + from_b * unexplained_share(var_b / square(sigma), pattern_purchases);
      matrix[C, L] at_knots = pattern_log_probabilities(cumulative_hazards(log_odds, a, asked, last_pattern, last_price), a,
                                                        2 * span / (A - 1), tilt, variance, var_a, log_odds[stop_price], stopped);
      matrix[C, L] coefficients = at_knots * to_coefficients;
      matrix[N, Q] position = diag_pre_multiply((var_a / half_width) * inv(a_variance), a_mean + rep_matrix(own_shift, Q));
      terms = exp(log_weight + consumption + polynomials(coefficients[pattern], position));
    } else {
      terms = exp(log_weight + consumption)
              .* twice_breakpoint_probability(a_mean, a_variance, threshold[inner_end] + stopping,
                                              threshold[outer_end] + stopping, side, closed_at_nodes);
    }
    vector[N] total = terms * rep_vector(hazard ? 1 : 0.5, Q);
    log_likelihood += dot_product(summed_weight, log(csr_matrix_times_vector(H, N, ones, every_row, first_row, total)))
                      + dot_product(person_weight, common_to_nodes);
    if (R > 0) {
      vector[D] step = x - centre;
      log_likelihood += dot_product(step, remainder_gradient - 0.5 * (remainder_information * step));
    }
  }
}
model {
  #include blocks/priors.stan
  target += log_likelihood;
}
