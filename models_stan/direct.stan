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
  int<lower=1> W;
  matrix[N, W] prices, log_quantity;    // of purchases, padded with zeros
  vector[N] rough_alpha, rough_precision;  // what a person's own answers say; they only shape the space

  int<lower=0> H;                       // answers, under the hazard form
  array[H] int<lower=1, upper=N> answer_person;
  array[H] int<lower=1, upper=T> answer_price;
  array[H] int<lower=0, upper=1> answer_stopped;
}
transformed data {
  #include blocks/sizes.stan
  int Q = 1;
}
parameters {
  vector[Z + (1 + hazard) * N] z;
}
transformed parameters {
  #include blocks/parameters.stan
}
model {
  #include blocks/priors.stan
  #include blocks/predictors.stan
  vector[N] alpha_sd = inv_sqrt(rough_precision + inv_square(sd_c));
  vector[N] alpha = (rough_alpha .* rough_precision + usual_alpha * inv_square(sd_c)) .* square(alpha_sd)
                    + alpha_sd .* segment(z, Z + 1, N);
  matrix[N, Q] nodes = rep_matrix(alpha, Q);
  if (log_alpha) {
    alpha = exp(alpha);
  }
  matrix[N, W] shape = expm1(diag_pre_multiply(-alpha, prices));
  vector[N] shape_sum = shape * ones_vector(W);
  matrix[N, Q] shape_mean = rep_matrix(shape_sum ./ fmax(purchases, 1), Q);
  matrix[N, Q] shape_squares = rep_matrix(rows_dot_self(shape), Q) - diag_pre_multiply(shape_sum, shape_mean);
  matrix[N, Q] shape_products = rep_matrix(rows_dot_product(shape, log_quantity), Q);
  #include blocks/consumption.stan
  target += sum(consumption) + sum(common_to_nodes) + sum(log(alpha_sd));

  if (hazard) {
    vector[N] a = stopping + a_mean[:, 1] + sqrt(a_variance) .* tail(z, N);
    target += std_normal_lupdf(tail(z, N));
    answer_stopped ~ bernoulli_logit(threshold[answer_price] + a[answer_person]);
  } else {
    target += sum(log(0.5 * twice_breakpoint_probability(a_mean, a_variance, threshold[inner_end] + stopping,
                                                         threshold[outer_end] + stopping, side, rep_matrix(closed, Q))));
  }
}
