# JAGS on the epilepsy model as the paper writes it, with each theta sampled: two chains of 1,000 + 4,000 draws.
suppressMessages(library(rjags))
load.module("glm", quiet = TRUE)
rows <- read.csv(commandArgs(trailingOnly = TRUE)[1])
code <- "model {
  for (j in 1:length(y)) {
    theta[j] ~ dgamma(alpha, alpha)
    log(kappa[j]) <- intercept[arm[j]] + slope[arm[j]] * week[j] + b[subject[j]]
    y[j] ~ dpois(theta[j] * kappa[j])
  }
  for (i in 1:max(subject)) { b[i] ~ dnorm(0, 1 / d) }
  for (k in 1:2) {
    intercept[k] ~ dnorm(0, 1e-4)
    slope[k] ~ dnorm(0, 1e-4)
  }
  alpha ~ dgamma(0.01, 0.01)
  sd ~ dunif(0, 10)
  d <- sd^2
}"
data <- list(y = rows$seizures, arm = rows$trt + 1, week = rows$week, subject = as.integer(factor(rows$id)))
starts <- lapply(1:2, function(seed) list(alpha = 2, sd = 1, .RNG.name = "base::Mersenne-Twister", .RNG.seed = seed))
seconds <- system.time({
  model <- jags.model(textConnection(code), data, starts, n.chains = 2, n.adapt = 1000, quiet = TRUE)
  draws <- coda.samples(model, c("intercept", "slope", "alpha", "d"), 4000, progress.bar = "none")
})
cat(jsonlite::toJSON(list(cpu = sum(seconds[1:2]), draws = lapply(draws, as.matrix)), auto_unbox = TRUE, digits = 8))
