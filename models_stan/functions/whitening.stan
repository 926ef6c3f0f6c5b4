// Changes of variables that make the posterior nearly standard normal. They come from the pilot fit,
// and their Jacobians are exact: a poor pilot costs speed, never accuracy.

/**
 * Between-study SDs from standard normal scores, through a smoothed quantile function of log tau.
 *
 * @param knots The scores at which a row of `log_quantiles` is given, one apart.
 */
vector between_study_sds_jacobian(vector z, data row_vector knots, data matrix log_quantiles) {
  int M = cols(knots);
  real sharpness = 2.5;
  vector[rows(z)] log_tau;
  for (v in 1:rows(z)) {
    row_vector[M - 1] slope = log_quantiles[v, 2:M] - log_quantiles[v, 1:(M - 1)];
    row_vector[M - 2] bend = slope[2:(M - 1)] - slope[1:(M - 2)];
    row_vector[M - 2] past = sharpness * (z[v] - knots[2:(M - 1)]);
    log_tau[v] = log_quantiles[v, 1] + slope[1] * (z[v] - knots[1]) + dot_product(bend, log1p_exp(past)) / sharpness;
    jacobian += log_tau[v] + log(slope[1] + dot_product(bend, inv_logit(past)));
  }
  return exp(log_tau);
}

/**
 * Shared parameters, then each study's deviations, from standard normal scores. The Jacobian
 * term includes the deviations' normal(0, tau) prior, which stays finite this way as tau nears 0.
 *
 * The pilot gives the rest of the posterior as exp(potential' x - x' information x / 2). Studies meet
 * only through the shared parameters, so its Cholesky factor costs one small block per study.
 *
 * @param shared_block Information of the shared parameters, with their potential as a last column.
 * @param own Information of each study's deviations.
 * @param coupling Information between those and the shared parameters, with their potential as a last column.
 */
vector unwhiten_jacobian(vector z, vector tau, data matrix shared_block, data array[] matrix own,
                   data array[] matrix coupling) {
  int G = rows(shared_block);
  int K = size(own);
  int V = rows(tau);
  array[K] matrix[V, V] root;
  matrix[K * V, G + 1] solved;
  for (k in 1:K) {
    root[k] = cholesky_decompose(add_diag(quad_form_diag(own[k], tau), 1));
    solved[((k - 1) * V + 1):(k * V)] = diag_post_multiply(mdivide_left_tri_low(root[k], identity_matrix(V)), tau) * coupling[k];
    jacobian += -sum(log(diagonal(root[k])));
  }
  matrix[G, G + 1] marginal = shared_block;
  if (K > 0) {
    marginal -= solved[:, 1:G]' * solved;
  }
  matrix[G, G] shared_root = cholesky_decompose(symmetrize_from_lower_tri(marginal[:, 1:G]));
  jacobian += -sum(log(diagonal(shared_root)));

  vector[rows(z)] x;
  x[1:G] = mdivide_right_tri_low((mdivide_left_tri_low(shared_root, marginal[:, G + 1]) + z[1:G])', shared_root)';
  if (K > 0) {
    vector[K * V] score = solved * append_row(-x[1:G], 1) + z[(G + 1):];
    for (k in 1:K) {
      vector[V] standard = mdivide_right_tri_low(segment(score, (k - 1) * V + 1, V)', root[k])';
      x[(G + (k - 1) * V + 1):(G + k * V)] = tau .* standard;
      jacobian += -0.5 * dot_self(standard);
    }
  }
  return x;
}

/** Each study's values, a row each: the population's, plus deviations in the first V columns. */
matrix study_values(vector x, int K, int J, int V) {
  matrix[K, J] values = rep_matrix(x[1:J]', K);
  if (V > 0) {
    values[:, 1:V] += to_matrix(tail(x, K * V), K, V, 0);
  }
  return values;
}
