# The combined model's special cases that standard packages fit exactly, and its posterior by JAGS.
suppressMessages({
  library(lme4)
  library(glmmTMB)
  library(survival)
  library(rjags)
})
data_of <- function(case) read.csv(sprintf("data/%s.csv", case))
summed_up <- function(package, case, spec, estimates, se, loglik = NULL) {
  tool <- paste(package, packageVersion(package))
  c(list(tool = tool, case = case, spec = spec, estimates = as.list(estimates), se = as.list(se)), loglik = loglik)
}

# With several nodes glmer leaves constants out of its log-likelihood, so that is not kept.
by_glmer <- function(case, formula, family) {
  fit <- glmer(formula, data_of(case), family, glmerControl("bobyqa"), nAGQ = 25)
  summed_up("lme4", case, list(conjugate = FALSE), c(fixef(fit), d = VarCorr(fit)$id[1]), sqrt(diag(as.matrix(vcov(fit)))))
}
negative_binomial <- glmmTMB(y ~ arm + week + offset(log(days)), data_of("counts"), nbinom2)
weibull <- survreg(Surv(y, ended) ~ arm + week, data_of("times"))
hazard_scale <- function(x) c(-x[1:3], rho = 1) / exp(x[[4]])
own_scale <- c(coef(weibull), log(weibull$scale))
slopes <- numDeriv::jacobian(hazard_scale, own_scale)
fits <- list(
  poisson_normal = by_glmer("counts", y ~ arm + week + offset(log(days)) + (1 | id), poisson),
  binomial_normal = by_glmer("successes", cbind(y, tries - y) ~ arm + week + (1 | id), binomial),
  bernoulli_normal = by_glmer("binary", y ~ arm + week + (1 | id), binomial),
  poisson_gamma = summed_up(
    "glmmTMB", "counts", list(normal = FALSE), c(fixef(negative_binomial)$cond, alpha = sigma(negative_binomial)),
    sqrt(diag(vcov(negative_binomial)$cond)), c(logLik(negative_binomial))
  ),
  weibull = summed_up(
    "survival", "times", list(normal = FALSE, conjugate = FALSE), hazard_scale(own_scale),
    setNames(sqrt(diag(slopes %*% vcov(weibull) %*% t(slopes))), names(hazard_scale(own_scale))), c(logLik(weibull))
  )
)
jsonlite::write_json(fits, "results/packages.json", auto_unbox = TRUE, digits = I(9), pretty = TRUE)

# Each theta is sampled. The priors are demandpool's, but that the coefficients' are flat where its are nearly so.
code <- "model {
  for (j in 1:length(y)) {
    theta[j] ~ dgamma(alpha, alpha)
    y[j] ~ dpois(theta[j] * days[j] * exp(level[id[j]] + by_week * (week[j] - 2.5)))
  }
  for (i in 1:max(id)) {
    level[i] ~ dnorm(middle + by_arm * arm[i], 1 / d)
    b[i] <- level[i] - middle - by_arm * arm[i]
  }
  middle ~ dnorm(0, 1e-6)
  by_arm ~ dnorm(0, 1e-6)
  by_week ~ dnorm(0, 1e-6)
  intercept <- middle - 2.5 * by_week
  subject_sd ~ dt(0, 1 / 2.5^2, 3) T(0, )
  theta_sd ~ dnorm(0, 1) T(0, )
  d <- subject_sd^2
  alpha <- 1 / theta_sd^2
}"
rows <- data_of("counts")
given <- c(rows[c("y", "days", "week", "id")], list(arm = rows$arm[!duplicated(rows$id)]))
starts <- lapply(1:4, function(seed) list(subject_sd = 1, theta_sd = 0.5, .RNG.name = "base::Mersenne-Twister", .RNG.seed = seed))
model <- jags.model(textConnection(code), given, starts, n.chains = 4, n.adapt = 2000, quiet = TRUE)
draws <- coda.samples(model, c("intercept", "by_arm", "by_week", "alpha", "d", "b[1:10]"), 20000, thin = 4, progress.bar = "none")
posterior <- data.frame(summary(draws)$statistics[, c("Mean", "SD")], ess = effectiveSize(draws))
write.csv(data.frame(name = rownames(posterior), signif(posterior, 6)), "results/counts.jags.csv", row.names = FALSE)
