// Changes of variables that make the posterior nearly standard normal. They come from the pilot fit,
// and their Jacobians are exact: a poor pilot costs speed, never accuracy.

/**
 * Values from standard normal scores, through smoothed quantile functions.
 *
 * @param knots The scores at which a row of `quantiles` is given, one apart.
 */
vector from_scores_jacobian(vector z, data row_vector knots, data matrix quantiles) {
  int n_quantiles = cols(knots);
  real sharpness = 2.5;
  vector[rows(z)] value;
  for (v in 1:rows(z)) {
    row_vector[n_quantiles - 1] slope = quantiles[v, 2:n_quantiles] - quantiles[v, 1:(n_quantiles - 1)];
    row_vector[n_quantiles - 2] bend = slope[2:(n_quantiles - 1)] - slope[1:(n_quantiles - 2)];
    row_vector[n_quantiles - 2] past = sharpness * (z[v] - knots[2:(n_quantiles - 1)]);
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
 * @param study_block Information of each study's deviations.
 * @param coupling Information between those and the shared parameters, with their potential as a last column.
 */
vector unwhiten_jacobian(vector z, vector known, vector tau, vector prior_precision, vector prior_potential,
    data array[] int bounded, vector lowest, vector highest, data matrix shared_block, data array[] matrix study_block,
    data array[] matrix coupling) {
  int n_free = rows(shared_block);
  int n_shared = n_free + rows(known);
  int n_studies = size(study_block);
  int n_varying = rows(tau);
  array[n_studies] matrix[n_varying, n_varying] root;
  matrix[n_studies * n_varying, n_shared + 1] solved;
  for (k in 1:n_studies) {
    root[k] = cholesky_decompose(add_diag(quad_form_diag(study_block[k], tau), 1));
    solved[((k - 1) * n_varying + 1):(k * n_varying)]
        = diag_post_multiply(mdivide_left_tri_low(root[k], identity_matrix(n_varying)), tau) * coupling[k];
    jacobian += -sum(log(diagonal(root[k])));
  }
  matrix[n_free, n_shared + 1] marginal = shared_block;
  if (n_studies > 0) {
    marginal -= solved[:, 1:n_free]' * solved;
  }
  matrix[n_free, n_free] information
      = add_diag(symmetrize_from_lower_tri(marginal[:, 1:n_free]), prior_precision[1:n_free]);
  vector[n_free] potential = marginal[:, (n_free + 1):(n_shared + 1)] * append_row(-known, 1)
      + prior_potential[1:n_free];
  matrix[n_free, n_free] shared_root = cholesky_decompose(information);
  jacobian += -sum(log(diagonal(shared_root)));

  vector[n_shared + n_studies * n_varying] x;
  x[1:n_shared] = append_row(mdivide_right_tri_low((mdivide_left_tri_low(shared_root, potential) + z[1:n_free])',
      shared_root)', known);
  x[bounded] = between_jacobian(x[bounded], lowest, highest, 0.5 * inv_sqrt(diagonal(information)[bounded]));
  if (n_studies > 0) {
    vector[n_studies * n_varying] score = solved * append_row(-x[1:n_shared], 1) + z[(n_free + 1):];
    for (k in 1:n_studies) {
      vector[n_varying] standard = mdivide_right_tri_low(segment(score, (k - 1) * n_varying + 1, n_varying)', root[k])';
      x[(n_shared + (k - 1) * n_varying + 1):(n_shared + k * n_varying)] = tau .* standard;
      jacobian += -0.5 * dot_self(standard);
    }
  }
  return x;
}
