# Extra-sum-of-squares tests of one alpha, or one Q0, for three groups: the people of orderly.csv, by id modulo 3.
rows <- read.csv("data/orderly.csv")
rows$group <- factor(rows$id %% 3)
rows$quantity <- rows$quantity * c(1, 1.5, 1.1)[rows$group]
points <- list(pooled = rows, mean = aggregate(quantity ~ price + group, rows, mean))
equations <- list(
  exponentiated = "quantity ~ Q0 * 10^(K * (exp(-ALPHA * Q0 * price) - 1))",
  exponential = "log10(quantity) ~ log10(Q0) + K * (exp(-ALPHA * Q0 * price) - 1)",
  simplified = "quantity ~ Q0 * exp(-ALPHA * Q0 * price)"
)

fit <- function(equation, k, data, shared) {
  start <- list(q0 = rep(10, 3), alpha = rep(0.005, 3), k = rep(1.5, 3))
  terms <- c(q0 = "q0[group]", alpha = "alpha[group]", k = "k[group]")
  if (k != "fitted") { terms["k"] <- k; start$k <- NULL }
  if (shared != "") { terms[shared] <- shared; start[[shared]] <- start[[shared]][1] }
  model <- equations[[equation]]
  for (name in names(terms)) model <- gsub(toupper(name), terms[name], model)
  if (equation == "exponential") data <- data[data$quantity > 0, ]
  nls(as.formula(model), data, start, control = list(maxiter = 1000))
}

cases <- rbind(
  expand.grid(equation = names(equations), k = "2", method = names(points), stringsAsFactors = FALSE),
  data.frame(equation = "exponential", k = "fitted", method = names(points))
)
cases <- merge(cases, data.frame(parameter = c("alpha", "q0")))
found <- lapply(seq_len(nrow(cases)), function(at) with(cases[at, ], {
  one <- fit(equation, k, points[[method]], parameter)
  test <- anova(one, fit(equation, k, points[[method]], ""))[2, ]
  data.frame(shared = coef(one)[[parameter]], f = test$`F value`, df = test$Df, residual_df = test$Res.Df, p = test$`Pr(>F)`)
}))
write.csv(cbind(cases, do.call(rbind, found)), "results/orderly.sharing.csv", row.names = FALSE)
