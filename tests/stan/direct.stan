// The default demand model with every person's intensity and alpha as parameters: the oracle for
// the collapsed sampler. It shares no code with it.
functions {
  real stopping_function(real price, real shift, vector knots, real reference, real intercept, vector slopes) {
    real h = intercept + slopes[1] * (log(price + shift) - log(reference + shift));
    for (s in 1:rows(knots)) {
      real knot = log(knots[s] + shift);
      h += (slopes[s + 1] - slopes[s]) * (fdim(log(price + shift), knot) - fdim(log(reference + shift), knot));
    }
    return h;
  }
}
data {
  int K, N, M, P, S, V;
  array[N] int study;
  matrix[N, P] X;
  vector[N] last_purchase, first_zero;  // negative where there is none
  array[M] int person;
  vector[M] price, log_quantity;
  real shift, reference;
  vector[S] knots;
  vector[S + 5] population_mean, population_sd;
  vector[V] tau_scale;
  matrix[P, 3] effect_sd;
  vector[6] spread_mean, spread_sd;
  // These three only shape the space that is sampled.
  vector[N] centred;                    // 1 for those whose answers pin their effects down
  matrix[K, V] rough_value, rough_precision;
}
transformed data {
  matrix[K, V] ones = rep_matrix(1, K, V);
}
parameters {
  vector[S + 5] population;
  vector<lower=0>[V] tau;
  matrix<offset=(rough_value .* rough_precision + diag_post_multiply(ones, population[1:V] ./ square(tau)))
                ./ (rough_precision + diag_post_multiply(ones, inv_square(tau))),
         multiplier=inv_sqrt(rough_precision + diag_post_multiply(ones, inv_square(tau)))>[K, V] varying;
  matrix[P, 3] effects;
  vector[6] spread;
  vector[N] intensity_raw, alpha_raw;
}
transformed parameters {
  matrix[K, S + 5] studies = rep_matrix(population', K);
  studies[:, 1:V] = varying;
}
model {
  real sigma = exp(spread[1]), sd_c = exp(spread[2]), sd_b = exp(spread[3]);
  matrix[N, 3] predicted = P > 0 ? X * effects : rep_matrix(0, N, 3);
  vector[N] usual_intensity = studies[study, S + 3] + predicted[:, 2];
  vector[N] usual_alpha = studies[study, S + 4] + predicted[:, 3];
  vector[N] b = intensity_raw - centred .* usual_intensity;
  vector[N] c = alpha_raw - centred .* usual_alpha;
  vector[N] a_mean = predicted[:, 1] + spread[5] * c + spread[6] * (b - spread[4] * c);
  vector[N] log_intensity = usual_intensity + b;
  vector[N] alpha = exp(usual_alpha + c);
  vector[N] delta = exp(studies[:, S + 5])[study];

  population ~ normal(population_mean, population_sd);
  tau ~ normal(0, tau_scale);
  for (v in 1:V) {
    varying[:, v] ~ normal(population[v], tau[v]);
  }
  to_vector(effects) ~ normal(0, to_vector(effect_sd));
  spread ~ normal(spread_mean, spread_sd);
  c ~ normal(0, sd_c);
  b ~ normal(spread[4] * c, sd_b);
  log_quantity ~ normal(log_intensity[person] + delta[person] .* expm1(-alpha[person] .* price), sigma);

  array[K] vector[S + 1] slopes;
  for (k in 1:K) {
    slopes[k] = exp(studies[k, 2:(S + 2)])';
  }
  for (i in 1:N) {
    real intercept = studies[study[i], 1] + a_mean[i];
    real stopped_by_last = last_purchase[i] < 0 ? 0
        : Phi(stopping_function(last_purchase[i], shift, knots, reference, intercept, slopes[study[i]]));
    real stopped_by_zero = first_zero[i] < 0 ? 1
        : Phi(stopping_function(first_zero[i], shift, knots, reference, intercept, slopes[study[i]]));
    target += log(stopped_by_zero - stopped_by_last);
  }
}
