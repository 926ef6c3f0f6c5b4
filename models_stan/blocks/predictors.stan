// stanc keeps the fast struct-of-arrays layout only for variables that start as constants or
// derive from such. So these two start as zeros, and all large arrays follow from them.
matrix[K, J] values = rep_matrix(0, K, J);
vector[G] shared = rep_vector(0, G);
values += diag_post_multiply(study_values(x, K, J, V), unit[1:J]);
shared += shared_values(x, unit, hazard);

real sigma = exp(shared[spreads_from]);
real sd_c = exp(shared[spreads_from + 1]);
real var_b = exp(2 * shared[spreads_from + 2]);
real b_on_c = shared[spreads_from + 3];
real a_on_c = shared[spreads_from + 4];
real a_on_b = shared[spreads_from + 5];
real var_a = exp(2 * hazard * shared[G]);

matrix[K, J - 4] slopes = values[:, 2:(J - 3)];
if (!hazard) {
  slopes = exp(slopes);
}
vector[K] study_delta = values[:, J];
if (log_delta) {
  study_delta = exp(study_delta);
}
vector[T] threshold = values[price_study, 1] + rows_dot_product(slopes[price_study], price_basis);
vector[N] stopping = covariates_on[1] * shared[(J + 1):spreads_from];
vector[N] level = mean_log_quantity - values[study, J - 2] - covariates_on[2] * shared[(J + 1):spreads_from];
vector[N] usual_alpha = values[study, J - 1] + covariates_on[3] * shared[(J + 1):spreads_from];
vector[N] delta = study_delta[study];
