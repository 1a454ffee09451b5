# Prints the values that test_pooling.py holds, from mice and mitml. Run it from this folder.
suppressMessages({library(survey); library(lmerTest)})
d <- read.csv("../../configs/data/school_districts.csv")
i <- seq_len(nrow(d)) - 1
# No good imputations, but ones that Python can make too: every so many values are another row's.
borrow <- function(x, every, copy) ifelse(i %% every == 0, x[(i + 13 * copy) %% length(x) + 1], x)
copies <- lapply(1:5, function(copy) within(d, {
  api00 <- borrow(api00, 5, copy); ell <- borrow(ell, 5, copy); meals <- borrow(meals, 7, copy); type <- borrow(type, 11, copy)
  met <- borrow(awards, 5, copy) == "Yes"; band <- cut(api00, c(0, 600, 700, 1000))
}))
rows <- c("typehigh", "typemiddle", "meals")
# The estimate, error, df and FMI of the slope, then the statistic and df of D1 for the type.
show <- function(name, fitter, one = function(fit) Inf, joint = one, b = coef, V = vcov) {
  fits <- lapply(copies, fitter)
  B <- sapply(fits, function(fit) b(fit)[rows])
  U <- sapply(fits, function(fit) as.matrix(V(fit))[rows, rows], simplify = "array")
  slope <- mice::pool.scalar(B[3, ], U[3, 3, ], n = mean(sapply(fits, one)) + 1, k = 1)
  complete <- mean(sapply(fits, joint))
  test <- mitml::testConstraints(qhat = B, uhat = U, constraints = rows[1:2], df.com = if (is.finite(complete)) complete)$test
  cat(sprintf('"%s": [%s],\n', name, paste(sprintf("%.7g", c(slope$qbar, sqrt(slope$t), slope$df, slope$fmi, test[c(1, 3)])), collapse = ", ")))
}
tight <- glm.control(1e-12)
show("gaussian", function(x) lm(api00 ~ type + meals, x), df.residual)
show("HC3", function(x) lm(api00 ~ type + meals, x), df.residual, V = function(fit) sandwich::vcovHC(fit, "HC3"))
show("binomial", function(x) glm(met ~ type + meals, binomial, x, control = tight))
show("poisson", function(x) glm(ell ~ type + meals, poisson, x, control = tight))
show("quasipoisson", function(x) glm(ell ~ type + meals, quasipoisson, x, control = tight), df.residual)
show("negative_binomial", function(x) MASS::glm.nb(ell ~ type + meals, x, control = tight))
show("ordinal", function(x) ordinal::clm(band ~ type + meals, data = x))
show("CR1", function(x) lm(api00 ~ type + meals, x), function(fit) 14, V = function(fit) sandwich::vcovCL(fit, d$district, "HC1"))
CR2 <- function(fit) clubSandwich::vcovCR(fit, d$district, "CR2")
show("CR2", function(x) lm(api00 ~ type + meals, x), function(fit) clubSandwich::coef_test(fit, CR2(fit))$df_Satt[4], V = CR2)
show("mixed", function(x) lmer(api00 ~ type + meals + (1 | district), x), function(fit) coef(summary(fit))["meals", "df"], b = fixef)
surveyed <- function(x) svyglm(api00 ~ type + meals, svydesign(~district, weights = ~weight, fpc = ~districts, data = x))
show("survey", surveyed, function(fit) 14, function(fit) 13)
fits <- lapply(copies, function(x) lmer(api00 ~ type + meals + (1 | district), x))
print(sqrt(mitml::testEstimates(fits, extra.pars = TRUE)$extra.pars[1:2]), digits = 8)
print(mice::pool.r.squared(mice::as.mira(lapply(copies, function(x) lm(api00 ~ type + meals, x)))), digits = 8)
print(mice::D1(mice::as.mira(lapply(copies, function(x) lm(api00 ~ type * meals, x))), mice::as.mira(lapply(copies, function(x) lm(api00 ~ meals, x))))$result, digits = 8)
