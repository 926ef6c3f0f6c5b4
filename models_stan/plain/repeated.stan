// The definition of the default demand model where people have several tasks, with every effect but a task's own a
// as a parameter. Tests hold the fast sampler to it, and it shares no code with that.
//
// A study's values are beta0, the log slopes of stopping, log_q0, log_alpha0 and log_delta; the first n_varying vary.
// A chain is the log SDs of c, of b given c and of a given both, and the slopes of b on c, a on c and a on b.
// A task's own a has an SD of 1 given its b and c.
data {
  int n_studies, n_varying, n_persons, n_tasks, n_purchases, n_terms, n_slopes;
  array[n_tasks] int person, study;
  matrix[n_tasks, n_terms] covariates;
  array[n_purchases] int task;
  vector[n_purchases] price, log_quantity;
  // What each slope multiplies at a task's last purchase and at its first zero, and whether it has them.
  matrix[n_tasks, n_slopes] at_last_purchase, at_first_zero;
  vector[n_tasks] buys, stops;
  vector[n_slopes + 4] population_mean, population_sd;
  vector[n_varying] tau_scale;
  matrix[n_terms, 3] effect_sd;
  vector[13] spread_mean, spread_sd;                        // log sigma, log shape, the task's chain, the person's chain
}
transformed data {
  vector[n_purchases] priced;
  for (i in 1:n_purchases) {
    priced[i] = price[i] > 0;
  }
  vector[n_purchases] log_price = log(price + 1 - priced);
}
parameters {
  vector[n_slopes + 4] population;
  vector<lower=0>[n_varying] tau;
  matrix[n_studies, n_varying] study_scores;
  matrix[n_terms, 3] effects;
  vector[13] spread;
  vector[n_persons] person_a, person_b, person_c;
  vector[n_tasks] log_intensity, log_alpha;
}
transformed parameters {
  matrix[n_studies, n_slopes + 4] studies = rep_matrix(population', n_studies);
  studies[:, 1:n_varying] += diag_post_multiply(study_scores, tau);
}
model {
  tau ~ normal(0, tau_scale);
  to_vector(study_scores) ~ std_normal();
  population ~ normal(population_mean, population_sd);
  to_vector(effects) ~ normal(0, to_vector(effect_sd));
  spread ~ normal(spread_mean, spread_sd);

  vector[6] shared = spread[8:13];
  person_c ~ normal(0, exp(shared[1]));
  person_b ~ normal(shared[4] * person_c, exp(shared[2]));
  person_a ~ normal(shared[5] * person_c + shared[6] * (person_b - shared[4] * person_c), exp(shared[3]));

  vector[6] own = [spread[3], spread[4], 0, spread[5], spread[6], spread[7]]';
  matrix[n_tasks, 3] usual = covariates * effects;
  vector[n_tasks] c = log_alpha - studies[study, n_slopes + 3] - usual[:, 3] - person_c[person];
  vector[n_tasks] b = log_intensity - studies[study, n_slopes + 2] - usual[:, 2] - person_b[person];
  target += normal_lupdf(c | 0, exp(own[1])) + normal_lupdf(b | own[4] * c, exp(own[2]));

  vector[n_tasks] stopping = studies[study, 1] + usual[:, 1] + person_a[person]
      + own[5] * c + own[6] * (b - own[4] * c);
  matrix[n_tasks, n_slopes] slopes = exp(studies[:, 2:(n_slopes + 1)])[study];
  vector[n_tasks] by_last = buys .* Phi(stopping + rows_dot_product(at_last_purchase, slopes));
  vector[n_tasks] by_zero = 1 - stops .* Phi(-stopping - rows_dot_product(at_first_zero, slopes));
  target += sum(log(by_zero - by_last + 1e-300));

  vector[n_purchases] exponent = priced .* exp(exp(spread[2]) * (log_alpha[task] + log_price));
  log_quantity ~ normal(log_intensity[task] + exp(population[n_slopes + 4]) * expm1(-exponent), exp(spread[1]));
}
