// The demand models with each person's alpha, and under the hazard form their a, as parameters.
// It serves where the collapsed program cannot integrate accurately enough.
functions {
  #include functions/layout.stan
  #include functions/person.stan
  #include functions/priors.stan
  #include functions/whitening.stan
}
data {
  #include blocks/data.stan

  int<lower=0, upper=1> log_alpha;
  real<lower=0> fixed_shape;                                // 1 where it is estimated
  int<lower=1> most_purchases;
  matrix[n_rows, most_purchases] prices, log_quantity;      // of purchases, padded with zeros
  // What a person's own answers say. These change the speed of sampling, never its result.
  vector[n_rows] rough_alpha, rough_precision;

  int<lower=0> n_answers;                                   // under the hazard form
  array[n_answers] int<lower=1, upper=n_rows> answer_person;
  array[n_answers] int<lower=1, upper=n_prices> answer_price;
  array[n_answers] int<lower=0, upper=1> answer_stopped;
}
transformed data {
  #include blocks/sizes.stan
  int n_nodes = 1;
}
parameters {
  vector[n_scores + 3 * n_persons + (1 + hazard) * n_rows] z;
}
transformed parameters {
  #include blocks/parameters.stan
}
model {
  #include blocks/priors.stan
  #include blocks/predictors.stan
  vector[n_rows] alpha_sd = inv_sqrt(rough_precision + inv_square(sd_c));
  vector[n_rows] alpha = (rough_alpha .* rough_precision + usual_alpha * inv_square(sd_c)) .* square(alpha_sd)
      + alpha_sd .* segment(z, n_scores + 3 * n_persons + 1, n_rows);
  matrix[n_rows, n_nodes] nodes = rep_matrix(alpha, n_nodes);
  if (log_alpha) {
    alpha = exp(alpha);
  }
  matrix[n_rows, most_purchases] declines = decline(alpha, fixed_shape * exp(log_shape), prices);
  vector[n_rows] decline_sum = declines * ones_vector(most_purchases);
  matrix[n_rows, n_nodes] decline_mean = rep_matrix(decline_sum ./ fmax(purchases, 1), n_nodes);
  matrix[n_rows, n_nodes] decline_squares = rep_matrix(rows_dot_self(declines), n_nodes)
      - diag_pre_multiply(decline_sum, decline_mean);
  matrix[n_rows, n_nodes] decline_products = rep_matrix(rows_dot_product(declines, log_quantity), n_nodes);
  #include blocks/consumption.stan
  target += sum(consumption) + sum(common_to_nodes) + sum(log(alpha_sd)) + of_persons;

  if (hazard) {
    vector[n_rows] a = stopping + a_mean[:, 1] + sqrt(a_variance) .* tail(z, n_rows);
    target += std_normal_lupdf(tail(z, n_rows));
    answer_stopped ~ bernoulli_logit(threshold[answer_price] + a[answer_person]);
  } else {
    target += sum(log(0.5 * twice_breakpoint_probability(a_mean, a_variance, threshold[inner_end] + stopping,
                                                         threshold[outer_end] + stopping, side,
                                                         rep_matrix(closed, n_nodes))));
  }
}
