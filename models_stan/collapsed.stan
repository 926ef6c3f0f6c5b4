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

  // A person who needs more nodes than a row holds has several rows, one after another.
  int<lower=1> n_nodes, n_people;                           // nodes in a row, and people
  array[n_people + 1] int<lower=1, upper=n_rows + 1> first_row;
  matrix[n_rows, n_nodes] nodes, log_weight;
  // The sums over each person's prices at each node, as polynomials in (log shape - shape_middle) / shape_reach.
  int<lower=1> n_powers;
  array[n_nodes] matrix[n_rows, n_powers] mean_series, squares_series, products_series;
  real shape_middle, shape_reach;
  vector[n_rows] person_weight;                             // 0 after a person's first row
  real log_likelihood_offset;

  // Under the hazard form: see functions/hazard.stan. `most_prices` is of any one study.
  int<lower=0> n_patterns, most_prices, n_a_values, n_a_means;
  array[n_rows * hazard] int<lower=1, upper=n_patterns> pattern;
  matrix[n_patterns, most_prices] asked;
  array[(n_studies + 1) * hazard] int last_pattern, last_price;
  array[n_patterns] int<lower=1, upper=n_prices> stop_price;
  vector[n_patterns] stopped, pattern_purchases;
  real mean_reach, a_reach;                                 // in SDs of a's mean, and of a about it
  row_vector[n_a_means] mean_knots;
  matrix[n_a_means, n_a_means] to_coefficients;

  // What these people and nodes miss of the full likelihood, to second order about `centre`.
  int<lower=0> n_remainder;                                 // 0, or the length of x
  vector[n_remainder] centre, remainder_gradient;
  matrix[n_remainder, n_remainder] remainder_information;
}
transformed data {
  #include blocks/sizes.stan
  matrix[n_rows * !hazard, n_nodes] closed_at_nodes = rep_matrix(closed, n_nodes);
  row_vector[n_a_values] a_grid = linspaced_row_vector(n_a_values, -1, 1);
  vector[n_rows] person_share = person_weight / sum(person_weight);
  vector[n_people] summed_weight = person_weight[first_row[1:n_people]];
  array[n_rows] int every_row = linspaced_int_array(n_rows, 1, n_rows);
  vector[n_rows] ones = ones_vector(n_rows);
}
parameters {
  vector[n_scores + 3 * n_persons] z;
}
transformed parameters {
  #include blocks/parameters.stan
  real log_likelihood = log_likelihood_offset;
  real log_person_effects;
  {
    #include blocks/predictors.stan
    log_person_effects = of_persons;
    // The polynomials serve only within their reach. Beyond it the likelihood is made to fall, and the check sees that.
    real shape_place = (log_shape - shape_middle) / shape_reach;
    log_likelihood -= 12 * fdim(square(shape_place), 1);
    vector[n_powers] powers = rep_vector(0, n_powers);
    powers += powers_of(fmin(fmax(shape_place, -1), 1), n_powers);
    matrix[n_rows, n_nodes] decline_mean = rep_matrix(0, n_rows, n_nodes);
    matrix[n_rows, n_nodes] decline_squares = rep_matrix(0, n_rows, n_nodes);
    matrix[n_rows, n_nodes] decline_products = rep_matrix(0, n_rows, n_nodes);
    for (node in 1:n_nodes) {
      decline_mean[:, node] = mean_series[node] * powers;
      decline_squares[:, node] = squares_series[node] * powers;
      decline_products[:, node] = products_series[node] * powers;
    }
    #include blocks/consumption.stan
    matrix[n_rows, n_nodes] terms = rep_matrix(0, n_rows, n_nodes);
    if (hazard) {
      real middle = dot_product(person_share, stopping);
      vector[n_rows] own_shift = stopping - middle;
      vector[n_prices] log_odds = threshold + middle;
      real from_b = square(a_on_b) * var_b;
      real half_width = mean_reach
          * sqrt(dot_product(person_share, square(own_shift)) + square(a_on_c * sd_c) + from_b + 0.01);
      real span = half_width + a_reach * sqrt(var_a + from_b);
      row_vector[n_a_values] a = rep_row_vector(span, n_a_values) .* a_grid;
      row_vector[n_a_means] tilt = rep_row_vector(half_width / var_a, n_a_means) .* mean_knots;
      vector[n_patterns] variance = var_a + from_b * unexplained_share(var_b / square(sigma), pattern_purchases);
      matrix[n_patterns, n_a_means] at_knots
          = pattern_log_probabilities(cumulative_hazards(log_odds, a, asked, last_pattern, last_price), a,
                                      2 * span / (n_a_values - 1), tilt, variance, var_a, log_odds[stop_price], stopped);
      matrix[n_patterns, n_a_means] coefficients = at_knots * to_coefficients;
      matrix[n_rows, n_nodes] position
          = diag_pre_multiply((var_a / half_width) * inv(a_variance), a_mean + rep_matrix(own_shift, n_nodes));
      terms = exp(log_weight + consumption + polynomials(coefficients[pattern], position));
    } else {
      terms = exp(log_weight + consumption)
          .* twice_breakpoint_probability(a_mean, a_variance, threshold[inner_end] + stopping,
                                          threshold[outer_end] + stopping, side, closed_at_nodes);
    }
    vector[n_rows] total = terms * rep_vector(hazard ? 1 : 0.5, n_nodes);
    log_likelihood += dot_product(summed_weight,
        log(csr_matrix_times_vector(n_people, n_rows, ones, every_row, first_row, total)))
        + dot_product(person_weight, common_to_nodes);
    if (n_remainder > 0) {
      vector[n_x] step = pulled - centre;
      log_likelihood += dot_product(step, remainder_gradient - 0.5 * (remainder_information * step));
    }
  }
}
model {
  #include blocks/priors.stan
  target += log_likelihood + log_person_effects;
}
