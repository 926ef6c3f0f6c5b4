// In `transformed data`. Needs data.stan.
// Gives the lengths of `x` and `z`, where the spreads start in `x`, and the covariates of each part.
int n_x = n_shared + n_studies * n_varying;
int n_scores = n_x + whitened * n_varying;
int spreads_from = n_families + sum(n_terms) + 1;
// One column wider than the effects, so that no product is empty.
array[3] matrix[n_rows, sum(n_terms) + 1] covariates_on = rep_array(rep_matrix(0, n_rows, sum(n_terms) + 1), 3);
for (part in 1:3) {
  for (term in (sum(n_terms[1:part]) - n_terms[part] + 1):sum(n_terms[1:part])) {
    covariates_on[part, :, term] = covariates[:, term];
  }
}
