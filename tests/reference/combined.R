# Maximum likelihood and empirical Bayes for the combined model, by brute force: R's own densities summed over an even
# grid of each subject's effects, with nlminb for the maximum and numDeriv for every derivative.
# Usage: Rscript combined.R CASE combined|glmm
arguments <- commandArgs(trailingOnly = TRUE)
case <- arguments[1]
conjugate <- arguments[2] == "combined"
rows <- read.csv(sprintf("data/%s.csv", case))
family <- if ("days" %in% names(rows)) "poisson" else if ("ended" %in% names(rows)) "weibull" else "binomial"
binary <- family == "binomial" && is.null(rows$tries)
if (binary) rows$tries <- 1
sloped <- case == "counts_slope"
ASSUMED_PHI <- 2 # a binary outcome cannot tell

start <- c(`(Intercept)` = 0, arm = 0, week = 0, rho = if (family == "weibull") 0)
if (conjugate) start <- c(start, if (family == "binomial") c(mu = 1, phi = if (!binary) 1) else c(alpha = 1))
start <- c(start, if (sloped) c(d11 = -1, d22 = -3, corr = 0) else c(d = -1))
links <- list(rho = exp, alpha = exp, mu = plogis, phi = exp, d = exp, d11 = exp, d22 = exp, corr = tanh)
natural <- function(x) sapply(names(start), function(name) {
  value <- x[[match(name, names(start))]]
  if (name %in% names(links)) links[[name]](value) else value
})

# Each row's density at effects b (nodes by effects), and theta's first two moments there, as rows by nodes.
given_effects <- function(own, v, b) {
  eta <- v$`(Intercept)` + v$arm * own$arm + v$week * own$week + cbind(1, own$week)[, seq_len(ncol(b))] %*% t(b)
  if (family == "binomial") {
    if (!conjugate) return(list(density = dbinom(own$y, own$tries, plogis(eta))))
    phi <- if (binary) ASSUMED_PHI else v$phi
    density <- first <- second <- 0
    for (passed in 0:max(own$tries)) { # the trials that the beta effect lets through
      a <- v$mu * phi + passed
      total <- phi + own$tries
      part <- choose(own$tries, passed) * beta(a, pmax(total - a, 1e-9)) / beta(v$mu * phi, (1 - v$mu) * phi) *
        dbinom(own$y, passed, plogis(eta))
      density <- density + part
      first <- first + part * a / total
      second <- second + part * a * (a + 1) / (total * (total + 1))
    }
    return(list(density = density, first = first / density, second = second / density))
  }
  if (family == "poisson") {
    events <- own$y
    expected <- own$days * exp(eta)
    density <- if (conjugate) dnbinom(events, v$alpha, mu = expected) else dpois(events, expected)
  } else {
    events <- own$ended
    expected <- own$y^v$rho * exp(eta)
    hazard <- v$rho * expected / own$y
    density <- hazard^events * if (conjugate) exp(-(v$alpha + events) * log1p(expected / v$alpha)) else exp(-expected)
  }
  if (!conjugate) return(list(density = density))
  first <- (v$alpha + events) / (v$alpha + expected)
  list(density = density, first = first, second = first * (v$alpha + events + 1) / (v$alpha + expected))
}

log_joint <- function(own, v, b) {
  covariance <- if (sloped) with(v, matrix(c(d11, rep(corr * sqrt(d11 * d22), 2), d22), 2)) else matrix(v$d)
  prior <- -(mahalanobis(b, FALSE, covariance) + log(det(2 * pi * covariance))) / 2
  prior + colSums(matrix(log(given_effects(own, v, b)$density), nrow(own)))
}

peak <- function(own, v) {
  height <- function(b) log_joint(own, v, t(b))
  b <- nlminb(rep(0, 1 + sloped), function(b) -height(b))$par
  curvature <- function(b) -numDeriv::hessian(function(shift) height(b + shift - 1), b * 0 + 1, method.args = list(d = 0.02))
  b <- b + solve(curvature(b), numDeriv::grad(height, b))
  list(mode = b, covariance = solve(curvature(b)))
}

grid_of <- function(own, v) {
  at <- peak(own, v)
  step <- if (sloped) 0.7 else 0.3
  axis <- if (sloped) seq(-7.7, 7.7, step) else seq(-12, 12, step)
  root <- chol(at$covariance)
  steps <- as.matrix(expand.grid(rep(list(axis), 1 + sloped)))
  list(b = sweep(steps %*% root, 2, at$mode, "+"), volume = det(step * root))
}

subjects <- split(rows, rows$id)
masses <- function(own, grid, v) exp(log_joint(own, v, grid$b)) * grid$volume
log_likelihood <- function(x) {
  v <- as.list(natural(x))
  sum(log(mapply(function(own, grid) sum(masses(own, grid, v)), subjects, grids)))
}
x <- start
for (pass in 1:3) { # each on grids around the last estimate's modes
  grids <- lapply(subjects, grid_of, as.list(natural(x)))
  x <- nlminb(x, function(x) -log_likelihood(x), lower = -12, upper = 12)$par
}
information <- function(x) {
  -numDeriv::hessian(function(shift) log_likelihood(x + shift - 1), x * 0 + 1, method.args = list(d = 0.02, r = 2))
}
while (max(abs(x)) < 9) { # Newton's steps, where nlminb stops short on a flat ridge
  covariance <- solve(information(x))
  gradient <- numDeriv::grad(log_likelihood, x, method.args = list(r = 2))
  if (gradient %*% covariance %*% gradient < 1e-6) break
  x <- x + c(covariance %*% gradient)
  grids <- lapply(subjects, grid_of, as.list(natural(x)))
}
conjugate_name <- if (conjugate) c(poisson = "gamma", weibull = "gamma", binomial = "beta")[[family]]
found <- list(
  model = paste(c(if (binary) "bernoulli" else family, conjugate_name, "normal"), collapse = "-"),
  loglik = log_likelihood(x),
  interior_optimum = max(abs(x)) < 9
)
if (binary && conjugate) found$theta_assumes_phi <- ASSUMED_PHI

# A subject's estimates, and their variances with the parameters taken as known.
empirical_bayes <- function(own, grid, x) {
  v <- as.list(natural(x))
  weights <- proportions(masses(own, grid, v))
  at <- peak(own, v)
  mean <- c(weights %*% grid$b)
  theta <- given_effects(own, v, grid$b)
  list(
    b_mode = at$mode, b_mode_variance = diag(at$covariance), b_mean = mean, b_variance = c(weights %*% grid$b^2) - mean^2,
    theta_mean = if (conjugate) c(theta$first %*% weights),
    theta_variance = if (conjugate) c(theta$second %*% weights - (theta$first %*% weights)^2),
    theta_plugin = if (conjugate) c(given_effects(own, v, t(at$mode))$first)
  )
}

if (found$interior_optimum) {
  delta <- function(f) {
    slopes <- numDeriv::jacobian(function(shift) f(x + shift - 1), x * 0 + 1, method.args = list(d = 0.01, r = 2))
    diag(slopes %*% covariance %*% t(slopes))
  }
  found$estimates <- as.list(natural(x))
  found$se <- as.list(setNames(sqrt(delta(natural)), names(start)))
  found$eb_first10 <- lapply(1:10, function(i) {
    own <- subjects[[i]]
    at <- empirical_bayes(own, grids[[i]], x)
    extra <- function(name) delta(function(x) empirical_bayes(own, grids[[i]], x)[[name]])
    c(list(
      id = own$id[1], loglik = log(sum(masses(own, grids[[i]], found$estimates))),
      b_mode = at$b_mode, b_mode_se = sqrt(at$b_mode_variance), b_mode_se_corrected = sqrt(at$b_mode_variance + extra("b_mode")),
      b_mean = at$b_mean, b_sd = sqrt(at$b_variance), b_sd_corrected = sqrt(at$b_variance + extra("b_mean"))
    ), if (conjugate) list(
      theta_mean = at$theta_mean, theta_plugin = at$theta_plugin, theta_sd = sqrt(at$theta_variance),
      theta_sd_corrected = sqrt(at$theta_variance + extra("theta_mean"))
    ))
  })
}
jsonlite::write_json(found, sprintf("results/%s.%s.json", case, arguments[2]), auto_unbox = TRUE, digits = I(9), pretty = TRUE)
