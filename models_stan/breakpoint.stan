// The breakpoint demand model with the person effects integrated out. docs/model.md gives its
// equations, and models_stan/layout.py the order of `x`.
functions {
  #include functions/person.stan
  #include functions/whitening.stan
}
data {
  int<lower=1> K;                       // studies
  int<lower=5> J;                       // values per study: intercept, log slopes, log Q0, log alpha, log delta
  int<lower=0, upper=J> V;              // how many of them, from the first, vary between studies
  array[3] int<lower=0> P;              // covariate terms on stopping, intensity and alpha
  vector[J + sum(P) + 6] prior_mean, prior_sd;
  vector[V] tau_scale;

  int<lower=1> N, Q;                    // people, nodes
  array[N] int<lower=1, upper=K> study;
  matrix[N, sum(P)] covariates;
  vector[N] person_weight, purchases, mean_log_quantity, squares, side, closed;
  matrix[N, Q] nodes, log_weight, shape_mean, shape_squares, shape_products;
  real log_likelihood_offset;

  int<lower=1> T;                       // prices, by study, at which someone's interval ends
  array[T] int<lower=1, upper=K> end_study;
  matrix[T, J - 4] end_basis;
  array[N] int<lower=1, upper=T> inner_end, outer_end;

  // With 0, `z` is `x` and the deviations have no prior: the pilot reads gradients this way.
  int<lower=0, upper=1> whitened;
  int<lower=3> M;
  row_vector[M] tau_knots;
  matrix[V, M] tau_log_quantiles;
  matrix[rows(prior_mean), rows(prior_mean) + 1] shared_block;
  array[V > 0 ? K : 0] matrix[V, V] own;
  array[V > 0 ? K : 0] matrix[V, rows(prior_mean) + 1] coupling;

  // What these people and nodes miss of the full likelihood, to second order about `centre`.
  int<lower=0> R;                       // 0, or the length of x
  vector[R] centre, remainder_gradient;
  matrix[R, R] remainder_information;
}
transformed data {
  int G = rows(prior_mean);
  int D = G + K * V;
  // One entry wider than the effects, so that no product is empty.
  int effects_from = J + 1;
  int effects_to = J + sum(P) + 1;
  matrix[N, Q] closed_at_nodes = rep_matrix(closed, Q);
  array[3] matrix[N, sum(P) + 1] covariates_on = rep_array(rep_matrix(0, N, sum(P) + 1), 3);
  for (part in 1:3) {
    for (term in (sum(P[1:part]) - P[part] + 1):sum(P[1:part])) {
      covariates_on[part, :, term] = covariates[:, term];
    }
  }
}
parameters {
  vector[D] z;
  vector[whitened * V] z_tau;
}
transformed parameters {
  vector[whitened * V] tau;
  vector[D] x = z;
  if (whitened) {
    tau = between_study_sds_jacobian(z_tau, tau_knots, tau_log_quantiles);
    x = unwhiten_jacobian(z, tau, shared_block, own, coupling);
  }
  real log_likelihood = log_likelihood_offset;
  {
    // stanc keeps the fast struct-of-arrays layout only for variables that start as constants or
    // derive from such. So these two start as zeros, and all large arrays follow from them.
    matrix[K, J] values = rep_matrix(0, K, J);
    vector[G] shared = rep_vector(0, G);
    values += study_values(x, K, J, V);
    shared += x[1:G];

    matrix[K, J - 4] slopes = exp(values[:, 2:(J - 3)]);
    vector[T] threshold = values[end_study, 1] + rows_dot_product(slopes[end_study], end_basis);
    vector[N] stopping = covariates_on[1] * shared[effects_from:effects_to];
    vector[N] inner = threshold[inner_end] + stopping;
    vector[N] outer = threshold[outer_end] + stopping;
    vector[N] level = mean_log_quantity - values[study, J - 2] - covariates_on[2] * shared[effects_from:effects_to];
    matrix[N, Q] c = nodes - rep_matrix(values[study, J - 1] + covariates_on[3] * shared[effects_from:effects_to], Q);
    vector[K] study_delta = exp(values[:, J]);
    vector[N] delta = study_delta[study];
    vector[6] spread = shared[(G - 5):G];
    log_likelihood += dot_product(person_weight, breakpoint_log_likelihoods(
        level, c, delta, inner, outer, exp(spread[1]), exp(spread[2]), exp(spread[3]), spread[4], spread[5], spread[6],
        purchases, squares, side, closed_at_nodes, log_weight, shape_mean, shape_squares, shape_products));
    if (R > 0) {
      vector[D] step = x - centre;
      log_likelihood += dot_product(step, remainder_gradient - 0.5 * (remainder_information * step));
    }
  }
}
model {
  target += log_likelihood;
  x[1:G] ~ normal(prior_mean, prior_sd);
  tau ~ normal(0, tau_scale[1:rows(tau)]);
}
