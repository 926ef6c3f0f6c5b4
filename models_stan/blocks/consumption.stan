// Each person's consumption at some values of their alpha, with b integrated out.
// Needs predictors.stan, those values as `nodes`, and decline_mean, decline_squares and decline_products at them.
// Gives the log density as `consumption` + `common_to_nodes`, and a's distribution as `a_mean` and `a_variance`.
matrix[n_rows, n_nodes] c = nodes - rep_matrix(usual_alpha, n_nodes);
// The mean residual is normal given c, and it alone carries b.
matrix[n_rows, n_nodes] residual = rep_matrix(level, n_nodes) - diag_pre_multiply(delta, decline_mean) - b_on_c * c;
vector[n_rows] b_left = unexplained_share(var_b / square(sigma), purchases);
matrix[n_rows, n_nodes] weighted = diag_pre_multiply(inv_square(sigma) * (purchases .* b_left), residual);
matrix[n_rows, n_nodes] consumption
    = curve_log_density(c, sd_c, delta, sigma, squares, decline_squares, decline_products)
    - 0.5 * (weighted .* residual);
vector[n_rows] common_to_nodes = 0.5 * log(b_left) - rep_vector(log(sigma), n_rows) .* purchases - log(sd_c);

// Given c and that residual, a is normal too.
matrix[n_rows, n_nodes] a_mean = a_on_c * c + (a_on_b * var_b) * weighted;
vector[n_rows] a_variance = var_a + (square(a_on_b) * var_b) * b_left;
