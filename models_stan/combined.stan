// The combined model, with each observation's conjugate effect integrated out.
// The sampler sees only z, which a normal approximation to the posterior makes nearly standard normal.
// That approximation changes the speed of sampling, never the distribution sampled.
// rep_vector, and the lack of loops and ternaries, keep the vectors in stanc's faster struct-of-arrays layout.
data {
  int<lower=0, upper=1> binomial;
  int<lower=0, upper=1> timed;        // the last coefficient is then rho, over rho_scale
  int<lower=1> n_rows;
  int<lower=1> n_subjects;
  int<lower=1> n_coefficients;
  int<lower=0, upper=2> n_shapes;     // log alpha; or logit mu, and log phi where it is identified
  int<lower=0, upper=2> n_effects;
  array[n_rows] int<lower=1, upper=n_subjects> subject;
  matrix[n_rows, n_coefficients] x;
  vector[n_rows] slope;
  vector[n_rows] log_exposure;
  vector[n_rows] outcome;             // counts, event flags or successes
  vector[n_rows] trials;
  real rho_scale;

  int<lower=0> n_distinct;            // the gamma function is needed once for each different count above 1
  vector[n_distinct] distinct;
  vector[n_distinct] frequency;

  // A beta-binomial row sums over how many failures passed the logistic part, and failed only the beta part.
  int<lower=0> n_terms;
  int<lower=0> most_trials;
  array[n_terms] int term_row;
  array[n_terms] int term_pair;
  vector[n_terms] term_lost;
  vector[n_terms] term_constant;
  array[n_rows + 1] int first_term;
  int<lower=0> n_pairs;               // the different pairs of successes and such lost trials
  array[n_pairs] int pair_successes;  // these three count from 1, as they index tables
  array[n_pairs] int pair_lost;
  array[n_pairs] int pair_passed;

  vector[n_coefficients] coefficient_centre;
  real coefficient_sd;
  real subject_sd;
  real correlation_shape;
  real theta_sd;
  real log_rho_sd;
  vector[2] mu_shapes;
  real phi_median;
  real log_phi_sd;

  // The approximation. A subject's log-likelihood is near b'(pull - drag * coefficients) - b' information b / 2.
  int<lower=1> n_parameters;
  vector[n_parameters] centre;
  matrix[n_parameters, n_parameters] factor;
  array[2] vector[n_subjects] pull;
  array[2] matrix[n_subjects, n_coefficients] drag;
  array[3] vector[n_subjects] information;  // entries 11, 21 and 22
}
transformed data {
  int n_plain = n_coefficients - timed;
  int at_shapes = n_coefficients + 1;
  int at_effects = at_shapes + n_shapes;
  real total = sum(outcome);
  vector[n_coefficients] last = one_hot_vector(n_coefficients, n_coefficients);
  vector[n_rows] failures = trials - outcome;
  vector[n_terms] ones = ones_vector(n_terms);
  array[n_terms] int terms = linspaced_int_array(n_terms, 1, max(n_terms, 1));
  // start * later + steps is 1, start, start + 1...: the factors of a rising factorial.
  int n_steps = most_trials + 1;
  vector[n_steps] later = append_row(0, ones_vector(most_trials));
  vector[n_steps] steps = abs(linspaced_vector(n_steps, 0, most_trials) - 1);
}
parameters {
  vector[n_parameters + n_effects * n_subjects] z;
}
transformed parameters {
  // Coefficients, with the log of rho's; shapes; the log SDs of the effects, and atanh of their correlation.
  vector[n_parameters] working = centre + factor * z[1:n_parameters];
  vector[n_effects > 0 ? n_subjects : 0] intercepts;
  vector[n_effects > 1 ? n_subjects : 0] slopes;
  vector[n_coefficients] coefficients = working[1:n_coefficients];
  real log_effects = 0;  // their density, with the Jacobian from z
  if (timed) {
    coefficients = (1 - last) .* working[1:n_coefficients] + last * exp(working[n_coefficients]);
  }
  if (n_effects > 0) {
    // The effects are L u, and u is standardised by its approximate posterior given the parameters.
    real l11 = exp(working[at_effects]);
    vector[n_subjects] z1 = segment(z, n_parameters + 1, n_subjects);
    vector[n_subjects] pull1 = pull[1] - drag[1] * coefficients;
    if (n_effects == 1) {
      vector[n_subjects] root = sqrt(1 + rep_vector(square(l11), n_subjects) .* information[1]);
      vector[n_subjects] u = (z1 + l11 * pull1 ./ root) ./ root;
      intercepts = l11 * u;
      log_effects = -0.5 * dot_self(u) - sum(log(root));
    } else {
      real l21 = exp(working[at_effects + 1]) * tanh(working[at_effects + 2]);
      real l22 = exp(working[at_effects + 1]) / cosh(working[at_effects + 2]);
      vector[n_subjects] pull2 = pull[2] - drag[2] * coefficients;
      vector[n_subjects] c11 = sqrt(1 + rep_vector(square(l11), n_subjects) .* information[1]
                                    + (2 * l11 * l21) * information[2] + square(l21) * information[3]);
      vector[n_subjects] c21 = ((l22 * l11) * information[2] + (l22 * l21) * information[3]) ./ c11;
      vector[n_subjects] c22 = sqrt(1 + square(l22) * information[3] - square(c21));
      vector[n_subjects] forward = (l11 * pull1 + l21 * pull2) ./ c11;
      vector[n_subjects] u2 = (segment(z, n_parameters + n_subjects + 1, n_subjects)
                               + (l22 * pull2 - c21 .* forward) ./ c22) ./ c22;
      vector[n_subjects] u1 = (z1 + forward - c21 .* u2) ./ c11;
      intercepts = l11 * u1;
      slopes = l21 * u1 + l22 * u2;
      log_effects = -0.5 * (dot_self(u1) + dot_self(u2)) - sum(log(c11 .* c22));
    }
  }
}
model {
  vector[n_rows] eta = x * coefficients;
  eta += log_exposure;
  if (n_effects > 0) {
    eta += intercepts[subject];
  }
  if (n_effects > 1) {
    eta += slope .* slopes[subject];
  }

  // Each prior is followed by the Jacobian from the working scale, where it needs one.
  target += log_effects;
  target += normal_lupdf(working[1:n_plain] | coefficient_centre[1:n_plain], coefficient_sd);
  if (n_effects > 0) {
    vector[n_effects] log_sds = segment(working, at_effects, n_effects);
    target += student_t_lupdf(exp(log_sds) | 3, 0, subject_sd) + sum(log_sds);
  }
  if (n_effects > 1) {
    target += -2 * correlation_shape * log(cosh(working[at_effects + 2]));
  }
  if (timed) {
    real log_rho = working[n_coefficients] + log(rho_scale);
    target += normal_lupdf(log_rho | 0, log_rho_sd) + total * log_rho;
  }

  if (!binomial && n_shapes == 0) {
    target += dot_product(outcome, eta) - sum(exp(eta));
  } else if (!binomial) {
    real log_alpha = working[at_shapes];
    real alpha = exp(log_alpha);
    vector[n_rows] log_ratio = log1p(exp(eta - log_alpha));
    target += normal_lupdf(exp(-log_alpha / 2) | 0, theta_sd) - log_alpha / 2;
    if (n_distinct > 0) {  // lbeta stays accurate for a huge alpha, where a difference of lgammas is noise
      target += -dot_product(frequency, lbeta(alpha, distinct)) - dot_product(frequency, distinct) * log_alpha;
    }
    target += dot_product(outcome, eta) - dot_product(outcome, log_ratio) - alpha * sum(log_ratio);
  } else if (n_shapes == 0) {
    target += dot_product(outcome, eta) - dot_product(trials, log1p_exp(eta));
  } else {
    real logit_mu = working[at_shapes];
    target += mu_shapes[1] * log_inv_logit(logit_mu) + mu_shapes[2] * log1m_inv_logit(logit_mu);
    if (n_shapes == 1) {  // a binary outcome, whose chance is mu times kappa whatever phi is
      vector[n_rows] odds = exp(eta);
      target += total * log_inv_logit(logit_mu) + dot_product(outcome, eta) - sum(log(1 + odds));
      target += dot_product(failures, log(1 + inv_logit(-logit_mu) * odds));
    } else {
      real phi = exp(working[at_shapes + 1]);
      vector[n_steps] rising_a = cumulative_sum(log(rep_vector(phi * inv_logit(logit_mu), n_steps) .* later + steps));
      vector[n_steps] rising_c = cumulative_sum(log(rep_vector(phi * inv_logit(-logit_mu), n_steps) .* later + steps));
      vector[n_steps] rising_phi = cumulative_sum(log(rep_vector(phi, n_steps) .* later + steps));
      vector[n_pairs] beta_ratio = rising_a[pair_successes] + rising_c[pair_lost] - rising_phi[pair_passed];
      vector[n_rows] of_row = outcome .* eta - trials .* log1p_exp(eta);
      // Each term is a probability, so none overflows.
      vector[n_terms] chances = exp(term_constant + term_lost .* eta[term_row] + of_row[term_row]
                                    + beta_ratio[term_pair]);
      target += sum(log(csr_matrix_times_vector(n_rows, n_terms, ones, terms, first_term, chances)));
      target += normal_lupdf(working[at_shapes + 1] | log(phi_median), log_phi_sd);
    }
  }
}
