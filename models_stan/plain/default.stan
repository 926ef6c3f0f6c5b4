// The definition of the default demand model, with every person's intensity and alpha as parameters.
// Tests hold the fast sampler to it, and it shares no code with that.
//
// A study's values are beta0, the log slopes of stopping, log_q0, log_alpha0 and log_delta; the first n_varying vary.
// `spread` is log sigma, the log SDs of c and of b given c, and the slopes of b on c, a on c and a on b;
// and then log shape.
// `usual` is a person's stopping intercept, log intensity and log alpha before their own effects a, b and c.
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
    vector[rows(price)] decline = expm1(-pow(exp(usual[3] + c) * price, spread[7]));
    return normal_lpdf(c | 0, spread[2]) + normal_lpdf(b | spread[4] * c, spread[3]) + log(by_zero - by_last + 1e-300)
           + normal_lpdf(log_quantity | usual[2] + b + delta * decline, spread[1]);
  }
}
data {
  int n_studies, n_people, n_purchases, n_terms, n_knots, n_varying, n_prices;
  array[n_people] int study, purchases;
  matrix[n_people, n_terms] covariates;
  vector[n_prices] prices;
  // Places in `prices`: n_prices + 1 and n_prices + 2 where there is none
  array[n_people] int last_purchase, first_zero;
  vector[n_purchases] price, log_quantity;
  real shift, reference;
  vector[n_knots] knots;
  vector[n_knots + 5] population_mean, population_sd;
  vector[n_varying] tau_scale;
  matrix[n_terms, 3] effect_sd;
  vector[7] spread_mean, spread_sd;

  // The rest only shapes the space that is sampled.
  vector[n_people] centred;                                 // 1 for those whose answers pin their effects down
  matrix[n_studies, n_varying] rough_value, rough_precision;
  // Some real people's answers fit two alphas, with a valley between that no chain crosses. Their
  // second peak is folded onto the first: f(x) w(x) + f(x + leap) (1 - w(x + leap)) has f's integral.
  vector[n_people] alpha_leap, intensity_leap, valley;
}
transformed data {
  matrix[n_studies, n_varying] ones = rep_matrix(1, n_studies, n_varying);
  array[n_people] int last = cumulative_sum(purchases);
  vector[n_varying] rough_mean = (rep_row_vector(1.0 / n_studies, n_studies) * rough_value)';
  vector[n_varying] rough_variance = (rep_row_vector(1.0 / n_studies, n_studies) * inv(rough_precision))';
}
parameters {
  vector<lower=0>[n_varying] tau;
  vector<offset=append_row(rough_mean, zeros_vector(n_knots + 5 - n_varying)),
         multiplier=append_row(sqrt(square(tau) + rough_variance), ones_vector(n_knots + 5 - n_varying))>
         [n_knots + 5] population;
  matrix<offset=(rough_value .* rough_precision + diag_post_multiply(ones, population[1:n_varying] ./ square(tau)))
                ./ (rough_precision + diag_post_multiply(ones, inv_square(tau))),
         multiplier=inv_sqrt(rough_precision + diag_post_multiply(ones, inv_square(tau)))>
         [n_studies, n_varying] varying;
  matrix[n_terms, 3] effects;
  vector[7] spread;
  vector[n_people] intensity_raw, alpha_raw;
}
transformed parameters {
  matrix[n_studies, n_knots + 5] studies = rep_matrix(population', n_studies);
  studies[:, 1:n_varying] = varying;
}
model {
  population ~ normal(population_mean, population_sd);
  tau ~ normal(0, tau_scale);
  for (v in 1:n_varying) {
    varying[:, v] ~ normal(population[v], tau[v]);
  }
  to_vector(effects) ~ normal(0, to_vector(effect_sd));
  spread ~ normal(spread_mean, spread_sd);

  vector[7] natural = exp(spread);
  natural[4:6] = spread[4:6];
  matrix[n_people, 3] usual = studies[study, {1, n_knots + 3, n_knots + 4}]
      + (n_terms > 0 ? covariates * effects : rep_matrix(0, n_people, 3));
  matrix[n_studies, n_prices + 2] h;
  for (k in 1:n_studies) {
    vector[n_knots + 1] slopes = exp(studies[k, 2:(n_knots + 2)])';
    for (t in 1:n_prices) {
      h[k, t] = stopping_function(prices[t], shift, knots, reference, slopes);
    }
    h[k, (n_prices + 1):] = [negative_infinity(), positive_infinity()];
  }
  for (i in 1:n_people) {
    int k = study[i];
    int peaks = 1 + (alpha_leap[i] != 0);
    vector[peaks] density;
    for (peak in 1:peaks) {
      real b = intensity_raw[i] + (peak - 1) * intensity_leap[i] - centred[i] * usual[i, 2];
      real c = alpha_raw[i] + (peak - 1) * alpha_leap[i] - centred[i] * usual[i, 3];
      density[peak] = person(b, c, usual[i]', exp(studies[k, n_knots + 5]), natural,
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
