// The default demand model with every person's intensity and alpha as parameters: the oracle for
// the collapsed sampler. It shares no code with it.
functions {
  real stopping_function(real price, real shift, vector knots, real reference, vector slopes) {
    real h = slopes[1] * (log(price + shift) - log(reference + shift));
    for (s in 1:rows(knots)) {
      real knot = log(knots[s] + shift);
      h += (slopes[s + 1] - slopes[s]) * (fdim(log(price + shift), knot) - fdim(log(reference + shift), knot));
    }
    return h;
  }

  real person(real b, real c, vector usual, real delta, vector spread, vector price, vector log_quantity,
              real at_last_purchase, real at_first_zero) {
    real a = usual[1] + spread[5] * c + spread[6] * (b - spread[4] * c);
    real by_last = is_inf(at_last_purchase) ? 0 : Phi(at_last_purchase + a);
    real by_zero = is_inf(at_first_zero) ? 1 : Phi(at_first_zero + a);
    return normal_lpdf(c | 0, spread[2]) + normal_lpdf(b | spread[4] * c, spread[3]) + log(by_zero - by_last + 1e-300)
           + normal_lpdf(log_quantity | usual[2] + b + delta * expm1(-exp(usual[3] + c) * price), spread[1]);
  }
}
data {
  int K, N, M, P, S, V, T;
  array[N] int study, purchases;
  matrix[N, P] X;
  vector[T] prices;
  array[N] int last_purchase, first_zero;  // places in `prices`: T + 1 and T + 2 where there is none
  vector[M] price, log_quantity;
  real shift, reference;
  vector[S] knots;
  vector[S + 5] population_mean, population_sd;
  vector[V] tau_scale;
  matrix[P, 3] effect_sd;
  vector[6] spread_mean, spread_sd;

  // The rest only shapes the space that is sampled.
  vector[N] centred;                    // 1 for those whose answers pin their effects down
  matrix[K, V] rough_value, rough_precision;
  // Some real people's answers fit two alphas, with a valley between that no chain crosses. Their
  // second peak is folded onto the first: f(x) w(x) + f(x + leap) (1 - w(x + leap)) has f's integral.
  vector[N] alpha_leap, intensity_leap, valley;
}
transformed data {
  matrix[K, V] ones = rep_matrix(1, K, V);
  array[N] int last = cumulative_sum(purchases);
  vector[V] rough_mean = (rep_row_vector(1.0 / K, K) * rough_value)';
  vector[V] rough_variance = (rep_row_vector(1.0 / K, K) * inv(rough_precision))';
}
parameters {
  vector<lower=0>[V] tau;
  vector<offset=append_row(rough_mean, zeros_vector(S + 5 - V)),
         multiplier=append_row(sqrt(square(tau) + rough_variance), ones_vector(S + 5 - V))>[S + 5] population;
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
  population ~ normal(population_mean, population_sd);
  tau ~ normal(0, tau_scale);
  for (v in 1:V) {
    varying[:, v] ~ normal(population[v], tau[v]);
  }
  to_vector(effects) ~ normal(0, to_vector(effect_sd));
  spread ~ normal(spread_mean, spread_sd);

  vector[6] natural = append_row(exp(spread[1:3]), spread[4:6]);
  matrix[N, 3] usual = studies[study, {1, S + 3, S + 4}] + (P > 0 ? X * effects : rep_matrix(0, N, 3));
  matrix[K, T + 2] h;
  for (k in 1:K) {
    vector[S + 1] slopes = exp(studies[k, 2:(S + 2)])';
    for (t in 1:T) {
      h[k, t] = stopping_function(prices[t], shift, knots, reference, slopes);
    }
    h[k, (T + 1):] = [negative_infinity(), positive_infinity()];
  }
  for (i in 1:N) {
    int k = study[i];
    int peaks = 1 + (alpha_leap[i] != 0);
    vector[peaks] density;
    for (peak in 1:peaks) {
      real b = intensity_raw[i] + (peak - 1) * intensity_leap[i] - centred[i] * usual[i, 2];
      real c = alpha_raw[i] + (peak - 1) * alpha_leap[i] - centred[i] * usual[i, 3];
      density[peak] = person(b, c, usual[i]', exp(studies[k, S + 5]), natural,
                             price[(last[i] - purchases[i] + 1):last[i]],
                             log_quantity[(last[i] - purchases[i] + 1):last[i]],
                             h[k, last_purchase[i]], h[k, first_zero[i]]);
      if (peaks == 2) {
        density[peak] += log_inv_logit((2 * peak - 3) * (alpha_leap[i] > 0 ? 4 : -4) * (usual[i, 3] + c - valley[i]));
      }
    }
    target += log_sum_exp(density);
  }
}
