// Within predictors.stan. From the scores after the first n_scores of `z`, gives the effects that each person's tasks
// share, `own_a`, `own_b` and `own_c`, and sets `of_persons`.

// The last six shared entries are the log SDs of c, b and a, and the slopes of b on c, a on c and a on b.
// Each row of `to_residuals` takes a, b and c to one of the chain's independent residuals, in its SDs.
vector[6] person_chain = tail(shared_values(pulled, unit, hazard), 6);
matrix[3, 3] to_residuals = diag_pre_multiply(exp(-reverse(person_chain[1:3])),
    [[1, -person_chain[6], person_chain[6] * person_chain[4] - person_chain[5]], [0, 1, -person_chain[4]], [0, 0, 1]]);
matrix[3, 3] prior = crossprod(to_residuals);

vector[3 * n_persons] potential = rep_vector(0, 3 * n_persons);
vector[3 * n_persons] scores = rep_vector(0, 3 * n_persons);
vector[n_x] moved = rep_vector(0, n_x);
moved += pulled - pilot_x;
potential += csr_matrix_times_vector(3 * n_persons, n_x, shift_size, shift_column, shift_start, moved);
potential += said_potential;
scores += segment(z, n_scores + 1, 3 * n_persons);

// Everyone's Cholesky factor of that prior's precision plus what their tasks say, and the two triangular solves.
vector[n_persons] l11 = sqrt(rep_vector(prior[1, 1], n_persons) + said_precision[1]);
vector[n_persons] l21 = (rep_vector(prior[2, 1], n_persons) + said_precision[2]) ./ l11;
vector[n_persons] l22 = sqrt(rep_vector(prior[2, 2], n_persons) + said_precision[3] - square(l21));
vector[n_persons] l31 = (rep_vector(prior[3, 1], n_persons) + said_precision[4]) ./ l11;
vector[n_persons] l32 = (rep_vector(prior[3, 2], n_persons) + said_precision[5] - l31 .* l21) ./ l22;
vector[n_persons] l33 = sqrt(rep_vector(prior[3, 3], n_persons) + said_precision[6] - square(l31) - square(l32));
vector[n_persons] solved_a = potential[1:n_persons] ./ l11;
vector[n_persons] solved_b = (potential[(n_persons + 1):(2 * n_persons)] - l21 .* solved_a) ./ l22;
vector[n_persons] solved_c = (potential[(2 * n_persons + 1):(3 * n_persons)] - l31 .* solved_a - l32 .* solved_b) ./ l33;
vector[n_persons] own_c = (solved_c + scores[(2 * n_persons + 1):(3 * n_persons)]) ./ l33;
vector[n_persons] own_b = (solved_b + scores[(n_persons + 1):(2 * n_persons)] - l32 .* own_c) ./ l22;
vector[n_persons] own_a = (solved_a + scores[1:n_persons] - l21 .* own_b - l31 .* own_c) ./ l11;

of_persons = -sum(log(l11 .* l22 .* l33)) - n_persons * sum(person_chain[1:3])
    - 0.5 * (dot_self(to_residuals[1, 1] * own_a + to_residuals[1, 2] * own_b + to_residuals[1, 3] * own_c)
             + dot_self(to_residuals[2, 2] * own_b + to_residuals[2, 3] * own_c) + dot_self(to_residuals[3, 3] * own_c));
