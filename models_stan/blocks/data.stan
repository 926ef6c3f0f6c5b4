// What both programs are given. models_stan/layout.py has the order of `x`.
int<lower=0, upper=1> hazard;           // else the breakpoint form
int<lower=0, upper=1> log_delta;
int<lower=1> K;                         // studies
int<lower=5> J;                         // values per study: intercept, slopes, log Q0, alpha, delta
int<lower=0, upper=J> V;                // how many of them, from the first, vary between studies
array[3] int<lower=0> P;                // covariate terms on stopping, intensity and alpha
int<lower=J + 6> G;                     // shared parameters
vector[G] fixed_unit, on_stopping;

vector[G] prior_mean, prior_precision, prior_slope;
int<lower=0> B;                         // shared parameters with bounds
array[B] int<lower=1, upper=G> bounded;
vector[B] lowest, highest;
vector[V] tau_precision, log_highest_tau;
real<lower=0> wishart_df;               // 0 where the covariance has no such prior
matrix[3, 3] wishart_scale;

int<lower=1> N;                         // people
array[N] int<lower=1, upper=K> study;
matrix[N, sum(P)] covariates;
vector[N] purchases, mean_log_quantity, squares;

int<lower=1> T;                         // prices, by study, at which the stopping function is needed
array[T] int<lower=1, upper=K> price_study;
matrix[T, J - 4] price_basis;
array[N * !hazard] int<lower=1, upper=T> inner_end, outer_end;
vector[N * !hazard] side, closed;

// With 0, `z` is `x` and the normal priors are left out: the pilot reads gradients this way.
int<lower=0, upper=1> whitened;
int<lower=3> M;
row_vector[M] spread_knots;
matrix[V + hazard, M] spread_quantiles;
matrix[G - hazard, G + 1] shared_block;
array[V > 0 ? K : 0] matrix[V, V] own;
array[V > 0 ? K : 0] matrix[V, G + 1] coupling;
