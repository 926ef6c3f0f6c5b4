int D = G + K * V;
int Z = D + whitened * V;
int spreads_from = J + sum(P) + 1;
// One column wider than the effects, so that no product is empty.
array[3] matrix[N, sum(P) + 1] covariates_on = rep_array(rep_matrix(0, N, sum(P) + 1), 3);
for (part in 1:3) {
  for (term in (sum(P[1:part]) - P[part] + 1):sum(P[1:part])) {
    covariates_on[part, :, term] = covariates[:, term];
  }
}
