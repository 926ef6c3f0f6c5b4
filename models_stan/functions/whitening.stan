// Changes of variables that make the posterior nearly standard normal. They come from the pilot fit,
// and their Jacobians are exact: a poor pilot costs speed, never accuracy.

/**
 * Values from standard normal scores, through smoothed quantile functions.
 *
 * @param knots The scores at which a row of `quantiles` is given, one apart.
 */
vector from_scores_jacobian(vector z, data row_vector knots, data matrix quantiles) {
  int M = cols(knots);
  real sharpness = 2.5;
  vector[rows(z)] value;
  for (v in 1:rows(z)) {
    row_vector[M - 1] slope = quantiles[v, 2:M] - quantiles[v, 1:(M - 1)];
    row_vector[M - 2] bend = slope[2:(M - 1)] - slope[1:(M - 2)];
    row_vector[M - 2] past = sharpness * (z[v] - knots[2:(M - 1)]);
    value[v] = quantiles[v, 1] + slope[1] * (z[v] - knots[1]) + dot_product(bend, log1p_exp(past)) / sharpness;
    jacobian += log(slope[1] + dot_product(bend, inv_logit(past)));
  }
  return value;
}

/** exp(u), bent to stay below a bound. */
vector exp_below_jacobian(vector u, vector log_highest) {
  vector[rows(u)] bend = log1p_exp(u - log_highest);
  jacobian += sum(u - 2 * bend);
  return exp(u - bend);
}

/** `u` itself well inside its bounds, and bent to stay between them within a few `width`s of either. */
vector between_jacobian(vector u, vector lowest, vector highest, vector width) {
  vector[rows(u)] below = log1p_exp((lowest - u) ./ width);
  vector[rows(u)] above = log1p_exp((u - highest) ./ width);
  jacobian += sum(log1m_exp((lowest - highest) ./ width) - below - above);
  return u + width .* (below - above);
}

/**
 * Shared parameters, then each study's deviations, from standard normal scores. The Jacobian
 * term includes the deviations' normal(0, tau) prior, which stays finite this way as tau nears 0.
 *
 * The pilot gives the likelihood as exp(potential' x - x' information x / 2). Studies meet only
 * through the shared parameters, so the Cholesky factor costs one small block per study.
 *
 * @param known The last of the shared parameters, where that is already drawn.
 * @param shared_block Information of the other shared parameters, with their potential as a last column.
 * @param own Information of each study's deviations.
 * @param coupling Information between those and the shared parameters, with their potential as a last column.
 */
vector unwhiten_jacobian(vector z, vector known, vector tau, vector prior_precision, vector prior_potential,
                         data array[] int bounded, vector lowest, vector highest, data matrix shared_block,
                         data array[] matrix own, data array[] matrix coupling) {
  int F = rows(shared_block);
  int G = F + rows(known);
  int K = size(own);
  int V = rows(tau);
  array[K] matrix[V, V] root;
  matrix[K * V, G + 1] solved;
  for (k in 1:K) {
    root[k] = cholesky_decompose(add_diag(quad_form_diag(own[k], tau), 1));
    solved[((k - 1) * V + 1):(k * V)] = diag_post_multiply(mdivide_left_tri_low(root[k], identity_matrix(V)), tau) * coupling[k];
    jacobian += -sum(log(diagonal(root[k])));
  }
  matrix[F, G + 1] marginal = shared_block;
  if (K > 0) {
    marginal -= solved[:, 1:F]' * solved;
  }
  matrix[F, F] information = add_diag(symmetrize_from_lower_tri(marginal[:, 1:F]), prior_precision[1:F]);
  vector[F] potential = marginal[:, (F + 1):(G + 1)] * append_row(-known, 1) + prior_potential[1:F];
  matrix[F, F] shared_root = cholesky_decompose(information);
  jacobian += -sum(log(diagonal(shared_root)));

  vector[G + K * V] x;
  x[1:G] = append_row(mdivide_right_tri_low((mdivide_left_tri_low(shared_root, potential) + z[1:F])', shared_root)', known);
  x[bounded] = between_jacobian(x[bounded], lowest, highest, 0.5 * inv_sqrt(diagonal(information)[bounded]));
  if (K > 0) {
    vector[K * V] score = solved * append_row(-x[1:G], 1) + z[(F + 1):];
    for (k in 1:K) {
      vector[V] standard = mdivide_right_tri_low(segment(score, (k - 1) * V + 1, V)', root[k])';
      x[(G + (k - 1) * V + 1):(G + k * V)] = tau .* standard;
      jacobian += -0.5 * dot_self(standard);
    }
  }
  return x;
}
