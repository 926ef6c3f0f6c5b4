// From the first Z scores to the model's parameters. `x` and `tau` are in multiples of `unit`.
vector[whitened * V] tau;
vector[D] x = z[1:D];
vector[G] unit = fixed_unit;
{
  vector[V + hazard] spreads;
  if (whitened) {
    spreads = from_scores_jacobian(z[(D - hazard + 1):Z], spread_knots, spread_quantiles);
  }
  if (hazard) {
    if (whitened) {
      // No Jacobian: the prior is a density of a's log SD.
      x[G] = inv_sqrt(1 + exp(2 * spreads[V + 1]) / step_variance());
    }
    unit .*= 1 + (sqrt(step_variance()) / x[G] - 1) * on_stopping;
  }
  if (whitened) {
    tau = exp_below_jacobian(spreads[1:V], log_highest_tau - log(unit[1:V]));
    x = unwhiten_jacobian(z[1:(D - hazard)], x[(G - hazard + 1):G], tau, square(unit) .* prior_precision,
                          unit .* prior_precision .* prior_mean, bounded, lowest ./ unit[bounded],
                          highest ./ unit[bounded], shared_block, own, coupling);
  }
}
