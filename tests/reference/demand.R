# Observed indices, screening and least-squares curves, by beezdemand's definitions and under its column names.
# Usage: Rscript demand.R observed|exponential|exponentiated|shared DATA.csv OUT.csv
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[2])
rows <- setNames(rows[order(rows$id, rows$price), c("id", "price", "quantity")], c("id", "p", "q"))
people <- split(rows, rows$id)
each <- function(people, summary, ...) do.call(rbind, lapply(people, summary, ...))

observed <- function(person) with(person, {
  n <- length(q)
  last <- max(0, which(q > 0))
  trend <- round(log10((q[1] + 0.01) / (q[n] + 0.01)) / log10((p[n] + 0.01) / (p[1] + 0.01)), 4)
  bounce <- round(mean(diff(q) > q[1] / 4), 4)
  runs <- rle(q == 0)
  reversals <- sum(head(runs$values & runs$lengths >= 2, -1))
  data.frame(
    id = id[1], Intensity = q[1], BP0 = if (last > 0) p[last + 1] else NA, BP1 = if (last > 0) p[last] else NA,
    Omaxe = max(p * q), Pmaxe = if (max(p * q) > 0) max(p[p * q == max(p * q)]) else 0,
    DeltaQ = trend, Bounce = bounce, Reversals = reversals,
    TotalPass = (trend >= 0.025) + (bounce <= 0.1) + (reversals == 0)
  )
})

equations <- list(
  exponential = log10(q) ~ log10(q0) + k * (exp(-alpha * q0 * p) - 1),
  exponentiated = q ~ q0 * 10^(k * (exp(-alpha * q0 * p) - 1))
)

least_squares <- function(person, equation, k) {
  if (equation == "exponential") person <- person[person$q > 0, ]
  formula <- equations[[equation]]
  environment(formula) <- environment()
  fits <- lapply(c(0.01, 0.05, 0.25), function(rate) tryCatch(
    nls(formula, person, list(q0 = max(person$q), alpha = rate / max(person$q)),
        nls.control(maxiter = 500, tol = 1e-7, nDcentral = TRUE)),
    error = function(failure) NULL, warning = function(failure) NULL
  ))
  fits <- Filter(Negate(is.null), fits)
  fits[[which.min(sapply(fits, deviance))]]
}

curve <- function(person, equation, k) {
  fit <- least_squares(person, equation, k)
  q0 <- coef(fit)[["q0"]]
  alpha <- coef(fit)[["alpha"]]
  se <- sqrt(diag(vcov(fit)))
  margin <- qt(0.975, df.residual(fit)) * se
  answers <- fitted(fit) + residuals(fit)
  spending <- function(p) p * q0 * 10^(k * (exp(-alpha * q0 * p) - 1))
  peak <- optimize(spending, c(0, 1 / (alpha * q0)), maximum = TRUE, tol = 1e-12) # a search, where we use Lambert's W
  approximate <- (0.083 * k + 0.65) / (q0 * alpha * k^1.5)
  star <- -1 / log(1 - 1 / (k * log(10)))
  data.frame(
    id = person$id[1], K = k, Q0d = q0, Alpha = alpha, Q0se = se[[1]], Alphase = se[[2]], N = length(answers),
    R2 = 1 - deviance(fit) / sum((answers - mean(answers))^2), AbsSS = deviance(fit), SdRes = sigma(fit),
    Q0Low = q0 - margin[[1]], Q0High = q0 + margin[[1]], AlphaLow = alpha - margin[[2]], AlphaHigh = alpha + margin[[2]],
    alpha_star = star * alpha, alpha_star_se = star * se[[2]], EV = 1 / (100 * alpha * k^1.5),
    Pmaxd = approximate, Omaxd = spending(approximate), Pmaxa = peak$maximum, Omaxa = peak$objective
  )
}

# One k for everyone, and what follows from it. Persistence is without BP0, as in beezdemand's exponential fits.
shared <- function() {
  squares <- function(k) sum(sapply(people, function(person) deviance(least_squares(person, "exponential", k))))
  fits <- each(people, curve, "exponential", optimize(squares, c(1.2, 6), tol = 1e-9)$minimum)
  indices <- each(people, observed)
  means <- tapply(rows$q, rows$p, mean)
  data.frame(
    fits[c("id", "K", "Q0d", "Alpha")], RangeK = diff(log10(range(means[means > 0]))) + 0.5,
    Amplitude = c(scale(indices$Intensity)),
    Persistence = rowMeans(scale(cbind(indices$Pmaxe, indices$Omaxe, 1 / fits$Alpha)))
  )
}

found <- switch(arguments[1], observed = each(people, observed), shared = shared(), each(people, curve, arguments[1], 2))
write.csv(found, arguments[3], row.names = FALSE, na = "")
