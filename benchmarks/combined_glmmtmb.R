# CPU seconds of glmmTMB's fit of the epilepsy model: the median of five, after one to warm up.
suppressMessages(library(glmmTMB))
rows <- read.csv(commandArgs(trailingOnly = TRUE)[1])
rows$trt <- factor(rows$trt)
fit <- function() glmmTMB(seizures ~ 0 + trt + trt:week + (1 | id), rows, family = nbinom2)
first <- fit()
seconds <- replicate(5, sum(system.time(fit())[1:2]))
cat(jsonlite::toJSON(list(cpu = median(seconds), log_likelihood = as.numeric(logLik(first))), auto_unbox = TRUE))
