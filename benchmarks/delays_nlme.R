# The mixed model that the field fits to such data: the exponential equation on a log-like scale that keeps
# zeros, with delay and dependence on log10 Q0 and log10 alpha, and both varying by person.
library(nlme)
answers <- na.omit(read.csv(commandArgs(TRUE)[1]))
answers$delay <- factor(answers$delay_hours)
answers$y <- log10(answers$quantity^4 + 1) / 4
others <- rep(0, nlevels(answers$delay))
fit <- try(nlme(
  y ~ q0 * exp(-10^alpha / q0 * 10^q0 * price),
  data = answers, fixed = q0 + alpha ~ delay + ftnd, random = pdDiag(q0 + alpha ~ 1), groups = ~id,
  start = c(1.2, others, -1.7, others), control = nlmeControl(maxIter = 100, returnObject = TRUE)
), silent = TRUE)
cat(if (inherits(fit, "try-error")) paste("failed:", fit) else paste(fit$numIter, "iterations"))
