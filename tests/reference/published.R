# The posterior of the published demand model, under its published priors, by JAGS.
# Usage: Rscript published.R ITERATIONS
suppressMessages(library(rjags))
code <- "model {
  for (j in 1:length(stopped)) {
    stopped[j] ~ dbern(ilogit(a[asked[j]] + value[study[asked[j]], 2] * log_price[j]
      + value[study[asked[j]], 3] * bend[j]))
  }
  for (j in 1:length(log_q)) {
    log_q[j] ~ dnorm(b[buyer[j]] + delta * (exp(-c[buyer[j]] * price[j]) - 1), 1 / sigma^2)
  }
  # A person's own values, as a chain of regressions.
  for (i in 1:length(study)) {
    usual_a[i] <- value[study[i], 1] + beta_x * male[i]
    usual_b[i] <- value[study[i], 4] + gamma_x * male[i]
    usual_c[i] <- value[study[i], 5] + alpha_x * male[i]
    b[i] ~ dnorm(usual_b[i], precision[1])
    c[i] ~ dnorm(usual_c[i] + c_on_b * (b[i] - usual_b[i]), precision[2])
    a[i] ~ dnorm(usual_a[i] + a_on_b * (b[i] - usual_b[i]) + a_on_c * (c[i] - usual_c[i]), precision[3])
  }
  # Bartlett's decomposition of the inverse-Wishart with 3 degrees of freedom, 1 on the diagonal and r off it.
  precision[1] ~ dgamma(1 / 2, 1 / 2)
  precision[2] ~ dgamma(2 / 2, (1 - r^2) / 2)
  precision[3] ~ dgamma(3 / 2, (1 - 2 * r^2 / (1 + r)) / 2)
  c_on_b ~ dnorm(r, precision[2])
  a_on_b ~ dnorm(r / (1 + r), precision[3] * (1 - r^2))
  a_on_c ~ dnorm(r - r * a_on_b, precision[3])
  variance[2] <- 1 / precision[1]
  variance[3] <- c_on_b^2 / precision[1] + 1 / precision[2]
  variance[1] <- (a_on_b + a_on_c * c_on_b)^2 / precision[1] + a_on_c^2 / precision[2] + 1 / precision[3]

  for (v in 1:5) {
    tau[v] ~ dunif(0, 10)
    for (k in 1:max(study)) { value[k, v] ~ dnorm(population[v], 1 / tau[v]^2) }
  }
  for (v in 1:3) { population[v] ~ dnorm(0, 1 / 2^2) }
  population[4] ~ dnorm(0, 1 / 1000^2)
  population[5] ~ dunif(0, 100)
  delta ~ dnorm(0, 1 / 1000^2)
  beta_x ~ dnorm(0, 1 / 2^2)
  gamma_x ~ dnorm(0, 1 / 1000^2)
  alpha_x ~ dunif(-10, 10)
  sigma ~ dunif(0, 10)
}"
rows <- read.csv("data/case_study.csv")
rows$person <- cumsum(!duplicated(rows[c("study", "id")]))
people <- rows[!duplicated(rows$person), ]
asked <- rows[ave(rows$quantity == 0, rows$person, FUN = cumsum) <= 1, ] # up to the first zero
bought <- asked[asked$quantity > 0, ]
given <- list(
  stopped = as.integer(asked$quantity == 0), asked = asked$person, log_price = log(asked$price + 0.001),
  bend = pmax(log((asked$price + 0.001) / 1.001), 0), log_q = log(bought$quantity), buyer = bought$person,
  price = bought$price, study = as.integer(factor(people$study)), male = people$male, r = 0.1
)
families <- c("beta0", "beta10", "beta11", "log_q0", "alpha0")
chain <- function(seed) {
  usual <- c(-2, 2.8, -2, 3, 0.5)
  start <- list(
    population = usual, value = matrix(usual, 6, 5, byrow = TRUE), tau = rep(0.5, 5), delta = 3, sigma = 0.3,
    precision = c(1, 1, 1), c = rep(0.5, nrow(people)), .RNG.name = "base::Mersenne-Twister", .RNG.seed = seed
  )
  model <- jags.model(textConnection(code), given, start, n.adapt = 1000, quiet = TRUE)
  kept <- c("population", "tau", "value", "variance", "delta", "sigma", "beta_x", "gamma_x", "alpha_x")
  coda.samples(model, kept, as.integer(commandArgs(trailingOnly = TRUE)), progress.bar = "none")[[1]]
}
draws <- mcmc.list(parallel::mclapply(1:2, chain, mc.cores = 2))
renamed <- c(
  setNames(families, sprintf("population[%d]", 1:5)), setNames(paste0("tau_", families), sprintf("tau[%d]", 1:5)),
  setNames(sprintf("%s[%s]", rep(families, each = 6), LETTERS[1:6]), sprintf("value[%d,%d]", 1:6, rep(1:5, each = 6))),
  setNames(sprintf("Sigma[%d,%d]", 1:3, 1:3), sprintf("variance[%d]", 1:3))
)
found <- summary(draws, quantiles = c(0.025, 0.5, 0.975))
posterior <- data.frame(found$statistics[, 1:2], found$quantiles, effectiveSize(draws))
names(posterior) <- c("mean", "sd", "q2.5", "median", "q97.5", "ess")
parameter <- ifelse(rownames(posterior) %in% names(renamed), renamed[rownames(posterior)], rownames(posterior))
write.csv(data.frame(parameter, signif(posterior, 5)), "results/case_study.jags.csv", row.names = FALSE)
