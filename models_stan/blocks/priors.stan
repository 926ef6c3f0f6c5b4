// In `model`. Needs parameters.stan. Adds the priors to the target, with the Jacobian of the units.
vector[n_shared] in_own_units = shared_values(x, unit, hazard);
target += sum(log(unit)) + sum(log(unit[1:n_varying])) + dot_product(prior_slope, in_own_units);
if (whitened) {
  target += -0.5 * dot_product(prior_precision, square(in_own_units - prior_mean));
  target += -0.5 * dot_product(tau_precision, square(tau .* unit[1:n_varying]));
}
if (wishart_df > 0) {
  vector[5] chain = segment(in_own_units, spreads_from + 1, 5);
  target += inverse_wishart_of_chain(chain[1], chain[2], hazard * in_own_units[n_shared], chain[3], chain[4], chain[5],
      wishart_df, wishart_scale);
}
