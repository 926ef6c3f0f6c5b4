// Each person's consumption at Q values of their alpha, with b integrated out.
matrix[N, Q] c = nodes - rep_matrix(usual_alpha, Q);
// The mean residual is normal given c, and it alone carries b.
matrix[N, Q] residual = rep_matrix(level, Q) - diag_pre_multiply(delta, shape_mean) - b_on_c * c;
vector[N] b_left = unexplained_share(var_b / square(sigma), purchases);
matrix[N, Q] weighted = diag_pre_multiply(inv_square(sigma) * (purchases .* b_left), residual);
matrix[N, Q] consumption = shape_log_density(c, sd_c, delta, sigma, squares, shape_squares, shape_products)
                           - 0.5 * (weighted .* residual);
vector[N] common_to_nodes = 0.5 * log(b_left) - rep_vector(log(sigma), N) .* purchases - log(sd_c);

// Given c and that residual, a is normal too.
matrix[N, Q] a_mean = a_on_c * c + (a_on_b * var_b) * weighted;
vector[N] a_variance = var_a + (square(a_on_b) * var_b) * b_left;
