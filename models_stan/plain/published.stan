// The definition of the published preset: the model of the paper's sections 3 and 4, with its priors.
// Every person's three effects are parameters, so it is easy to read and slow to sample.
data {
  int<lower=2> n_studies;
  int<lower=1> n_people, n_answers;
  int<lower=0> n_terms;
  array[n_people] int<lower=1, upper=n_studies> study;
  matrix[n_people, n_terms] covariates;
  // Each person's answers up to and including their first zero.
  array[n_answers] int<lower=1, upper=n_people> person;
  vector<lower=0>[n_answers] price, quantity;
}
transformed data {
  vector[n_answers] log_price = log(price + 0.001);
  vector[n_answers] past_knot = fdim(log_price, log(1.001));
  array[n_answers] int stopped;
  for (answer in 1:n_answers) {
    stopped[answer] = quantity[answer] == 0;
  }
  array[n_answers] int purchases_first = sort_indices_asc(stopped);
  array[n_answers - sum(stopped)] int bought = head(purchases_first, n_answers - sum(stopped));
  array[size(bought)] int buyer = person[bought];
}
parameters {
  real beta0, beta10, beta11, log_q0, delta;
  real<lower=0, upper=100> alpha0;
  vector[n_terms] beta_x, gamma_x;
  vector<lower=-10, upper=10>[n_terms] alpha_x;
  real<lower=0, upper=10> sigma;
  cov_matrix[3] Sigma;                            // of a person's effects on stopping, log intensity and alpha

  // Each study's beta0, beta10, beta11, log_q0 and alpha0, and their SDs. Data say least of the two slopes,
  // which are sampled on the scale of their SDs; that changes the speed alone.
  vector<lower=0, upper=10>[5] tau;
  matrix<offset=rep_matrix([0, beta10, beta11, 0, 0], n_studies),
         multiplier=rep_matrix([1, tau[2], tau[3], 1, 1], n_studies)>[n_studies, 5] studies;
  // Answers pin down a person's intensity and alpha, but hardly their stopping, which is therefore a normal score.
  vector[n_people] log_intensity, alpha, stopping_score;
}
model {
  // Parameters with bounds are uniform between them.
  append_row([beta0, beta10, beta11]', beta_x) ~ normal(0, 2);
  append_row([log_q0, delta]', gamma_x) ~ normal(0, 1000);
  Sigma ~ inv_wishart(3, [[1, 0.1, 0.1], [0.1, 1, 0.1], [0.1, 0.1, 1]]);
  for (k in 1:n_studies) {
    studies[k] ~ normal([beta0, beta10, beta11, log_q0, alpha0], tau);
  }

  // (a, b, c) is normal with covariance Sigma: c, then b given c, then a given both.
  matrix[n_people, 3] usual = studies[study, {1, 4, 5}] + covariates * append_col(beta_x, append_col(gamma_x, alpha_x));
  vector[n_people] b = log_intensity - usual[:, 2];
  vector[n_people] c = alpha - usual[:, 3];
  vector[2] a_on = Sigma[2:3, 2:3] \ Sigma[2:3, 1];
  vector[n_people] a = a_on[1] * b + a_on[2] * c + sqrt(Sigma[1, 1] - Sigma[1, 2:3] * a_on) * stopping_score;
  target += normal_lupdf(c | 0, sqrt(Sigma[3, 3]));
  target += normal_lupdf(b | Sigma[2, 3] / Sigma[3, 3] * c, sqrt(Sigma[2, 2] - square(Sigma[2, 3]) / Sigma[3, 3]));
  stopping_score ~ std_normal();

  stopped ~ bernoulli_logit(usual[person, 1] + a[person] + studies[study[person], 2] .* log_price
                            + studies[study[person], 3] .* past_knot);
  target += normal_lupdf(log(quantity[bought])
                         | log_intensity[buyer] + delta * expm1(-alpha[buyer] .* price[bought]), sigma);
}
