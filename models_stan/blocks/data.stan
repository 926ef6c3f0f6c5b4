// In `data`: what both programs are given. demandpool/demand/sampler/layout.py has the order of `x`.
int<lower=0, upper=1> hazard;                               // else the breakpoint form
int<lower=0, upper=1> log_delta;
int<lower=0, upper=1> estimates_shape;                      // its log then follows the spreads in `x`
int<lower=1> n_studies;
// A study's values: the stopping function's intercept and slopes, log intensity, alpha and delta.
int<lower=5> n_families;
int<lower=0, upper=n_families> n_varying;                   // how many of them, from the first, vary between studies
array[3] int<lower=0> n_terms;                              // covariate terms on stopping, intensity and alpha
int<lower=n_families + 6> n_shared;
vector[n_shared] fixed_unit, on_stopping;

vector[n_shared] prior_mean, prior_precision, prior_slope;
int<lower=0> n_bounded;                                     // shared parameters with bounds
array[n_bounded] int<lower=1, upper=n_shared> bounded;
vector[n_bounded] lowest, highest;
vector[n_varying] tau_precision, log_highest_tau;
real<lower=0> wishart_df;                                   // 0 where the covariance has no such prior
matrix[3, 3] wishart_scale;

int<lower=1> n_rows;                                        // people; or in collapsed.stan, rows of their nodes
array[n_rows] int<lower=1, upper=n_studies> study;
matrix[n_rows, sum(n_terms)] covariates;
vector[n_rows] purchases, mean_log_quantity, squares;

// The prices, by study, at which the stopping function is needed.
int<lower=1> n_prices;
array[n_prices] int<lower=1, upper=n_studies> price_study;
matrix[n_prices, n_families - 4] price_basis;
array[n_rows * !hazard] int<lower=1, upper=n_prices> inner_end, outer_end;
vector[n_rows * !hazard] side, closed;

// With 0, `z` is `x` and the normal priors are left out: the pilot reads gradients this way.
int<lower=0, upper=1> whitened;
int<lower=3> n_quantiles;
row_vector[n_quantiles] spread_knots;
matrix[n_varying + hazard, n_quantiles] spread_quantiles;
matrix[n_shared - hazard, n_shared + 1] shared_block;
array[n_varying > 0 ? n_studies : 0] matrix[n_varying, n_varying] study_block;
array[n_varying > 0 ? n_studies : 0] matrix[n_varying, n_shared + 1] coupling;

// A robust fit evaluates the likelihood at x - pull * (x - peak), which flattens it: see sampler/sandwich.py.
int<lower=0> n_pulled;                                      // 0, or the length of x
vector[n_pulled] peak;
matrix[n_pulled, n_pulled] pull;

// Where people have several tasks, a row is of a task, and the effects that a person's tasks share are sampled.
// The rest maps standard normal scores to those effects, and bears only on speed: see sampler/person_effects.py.
int<lower=0> n_persons;                                     // else 0
array[n_persons > 0 ? n_rows : 0] int<lower=1, upper=n_persons> row_person;
vector[n_persons > 0 ? n_shared + n_studies * n_varying : 0] pilot_x;
// What each person's tasks say of their a, b and c, as exp(potential' effects - effects' precision effects / 2).
array[6] vector[n_persons] said_precision;                  // the lower triangle, by rows
vector[3 * n_persons] said_potential;                       // at `pilot_x`
int<lower=0> n_shifts;                                      // a sparse matrix of how that moves with x
vector[n_shifts] shift_size;
array[n_shifts] int shift_column;
array[3 * n_persons + 1] int shift_start;
