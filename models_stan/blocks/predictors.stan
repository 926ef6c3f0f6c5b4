// In a local scope. Needs parameters.stan. Gives `pulled`, the x at which the likelihood is evaluated, and from it:
//   log_shape    0 unless it is estimated
//   the spreads  sigma, sd_c, var_b, var_a, b_on_c, a_on_c and a_on_b
//   threshold    the stopping function at each price
//   of_persons   the log density of the effects that people's tasks share, with its Jacobian
// and for each row, with those shared effects but before its own:
//   stopping     what is added to the stopping function
//   level        their mean log quantity less their usual log intensity
//   usual_alpha  on its link scale
//   delta

vector[n_x] pulled = x;
if (n_pulled > 0) {
  pulled -= pull * (x - peak);
}

// stanc keeps the fast struct-of-arrays layout only for variables that start as constants or
// derive from such. So these two start as zeros, and all large arrays follow from them.
matrix[n_studies, n_families] values = rep_matrix(0, n_studies, n_families);
vector[n_shared] shared = rep_vector(0, n_shared);
values += diag_post_multiply(study_values(pulled, n_studies, n_families, n_varying), unit[1:n_families]);
shared += shared_values(pulled, unit, hazard);

real sigma = exp(shared[spreads_from]);
real sd_c = exp(shared[spreads_from + 1]);
real var_b = exp(2 * shared[spreads_from + 2]);
real b_on_c = shared[spreads_from + 3];
real a_on_c = shared[spreads_from + 4];
real a_on_b = shared[spreads_from + 5];
real log_shape = estimates_shape * shared[spreads_from + 5 + estimates_shape];
real var_a = exp(2 * hazard * shared[n_shared]);

matrix[n_studies, n_families - 4] slopes = values[:, 2:(n_families - 3)];
if (!hazard) {
  slopes = exp(slopes);
}
vector[n_studies] study_delta = values[:, n_families];
if (log_delta) {
  study_delta = exp(study_delta);
}
vector[n_prices] threshold = values[price_study, 1] + rows_dot_product(slopes[price_study], price_basis);
vector[n_rows] stopping = covariates_on[1] * shared[(n_families + 1):spreads_from];
vector[n_rows] level = mean_log_quantity - values[study, n_families - 2]
    - covariates_on[2] * shared[(n_families + 1):spreads_from];
vector[n_rows] usual_alpha = values[study, n_families - 1] + covariates_on[3] * shared[(n_families + 1):spreads_from];
vector[n_rows] delta = study_delta[study];

real of_persons = 0;
if (n_persons > 0) {
  #include blocks/person_effects.stan
  stopping += own_a[row_person];
  level -= own_b[row_person];
  usual_alpha += own_c[row_person];
}
