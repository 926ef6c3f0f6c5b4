// In `transformed parameters`. Needs sizes.stan and the scores `z`, of which it reads the first n_scores.
// Gives the model's parameters `x` and `tau`, in multiples of `unit`, and adds their Jacobian.
vector[whitened * n_varying] tau;
vector[n_x] x = z[1:n_x];
vector[n_shared] unit = fixed_unit;
{
  vector[n_varying + hazard] spreads;
  if (whitened) {
    spreads = from_scores_jacobian(z[(n_x - hazard + 1):n_scores], spread_knots, spread_quantiles);
  }
  if (hazard) {
    if (whitened) {
      // No Jacobian: the prior is a density of a's log SD.
      x[n_shared] = inv_sqrt(1 + exp(2 * spreads[n_varying + 1]) / step_variance());
    }
    unit .*= 1 + (sqrt(step_variance()) / x[n_shared] - 1) * on_stopping;
  }
  if (whitened) {
    tau = exp_below_jacobian(spreads[1:n_varying], log_highest_tau - log(unit[1:n_varying]));
    x = unwhiten_jacobian(z[1:(n_x - hazard)], x[(n_shared - hazard + 1):n_shared], tau,
        square(unit) .* prior_precision, unit .* prior_precision .* prior_mean, bounded, lowest ./ unit[bounded],
        highest ./ unit[bounded], shared_block, study_block, coupling);
  }
}
