# Writes reference.json: R's values for the models in cases.yaml. Run it in this folder: Rscript reference.R
source("tables.R")
suppressMessages({library(car); library(sandwich); library(lmtest); library(ordinal); library(tseries); library(clubSandwich)})
cars <- transform(mtcars, cyl = factor(cyl), am = factor(am), gear = factor(gear))
births <- transform(MASS::birthwt, race = factor(race), smoke = factor(smoke))
homes <- read.csv("../../configs/data/housing.csv", stringsAsFactors = TRUE)
homes[1:2] <- lapply(homes[1:2], factor, c("Low", "Medium", "High"))
cancer <- transform(esoph, alcgp = factor(alcgp, ordered = FALSE), total = ncases + ncontrols)
tight <- glm.control(1e-13, 100)

coefs <- function(table) under("coefficients", estimate = table[, 1], se = table[, 2], p = table[, 4])
tests <- function(table, rows, statistic) {
  table <- as.data.frame(table)[rows, ]
  under("terms", statistic = table[[statistic]], p = table[[ncol(table)]])
}
pairs_of <- function(fit, factor, ...) later_minus_earlier(emmeans(fit, factor, ...))
sum_coded <- function(fit) { old <- options(contrasts = c("contr.sum", "contr.poly")); on.exit(options(old)); update(fit) }
share_limits <- function(share, df, error) sapply(c(0.975, 0.025), function(tail) {
  below <- function(ncp) pf(share / (1 - share) * error / df, df, error, ncp) - tail
  ncp <- if (below(0) < 0) 0 else uniroot(below, c(0, 1e3), tol = 1e-10)$root
  ncp / (ncp + error)
})
flipped <- function(first, second) which((first < 0.05) != (second < 0.05))
mcfadden <- function(fit, null = update(fit, . ~ 1)) under("fit", pseudo_r2 = as.numeric(1 - logLik(fit) / logLik(null)))
limits <- function(name, table) under(name, estimate = table[, 1], ci_low = pmin(table[, 2], table[, 3]), ci_high = pmax(table[, 2], table[, 3]))
outlier <- function(fit) with(outlierTest(fit, cutoff = Inf, n.max = 1), under("checks.outlier", statistic = rstudent, p = min(bonf.p, 1, na.rm = TRUE)))
out <- list()

fit <- lm(count ~ spray, InsectSprays, contrasts = list(spray = contr.sum))
grid <- emmeans(fit, "spray")
tukey <- summary(pairs_of(fit, "spray"))$p.value
sprays <- split(InsectSprays$count, InsectSprays$spray)
welch <- apply(combn(6, 2), 2, function(two) unlist(t.test(sprays[[two[2]]], sprays[[two[1]]])[c("statistic", "parameter", "stderr")]))
robust <- ptukey(abs(welch[1, ]) * sqrt(2), 6, welch[2, ], lower.tail = FALSE)  # Games and Howell
planned <- list(a = c(1, 1, -1, -1, -1, 1) / 3, b = c(0, 0, 1, -1, 0, 0))
sidak <- summary(contrast(grid, planned), adjust = "sidak")$p.value
unpooled <- sapply(planned, function(weights) {
  parts <- weights^2 * sapply(sprays, var) / 12
  1 - (1 - 2 * pt(-abs(sum(weights * sapply(sprays, mean))) / sqrt(sum(parts)), 11 * sum(parts)^2 / sum(parts^2)))^2
})
changed <- list(flipped(tukey, robust), flipped(sidak, unpooled))
d <- summary(eff_size(pairs_of(fit, "spray"), sigma(fit), 66, method = "identity"))
f <- anova(fit)[1, "F value"]
out$one_way <- c(
  coefs(coef(summary(fit))), likelihood(fit), from_grid("means", grid, p = FALSE),
  from_grid("pairwise", pairs_of(fit, "spray"), adjust = "tukey"),
  from_grid("contrasts", contrast(grid, planned), adjust = "sidak"),
  under("left_out", estimate = summary(contrast(grid, "eff"))$estimate[6], se = summary(contrast(grid, "eff"))$SE[6]),
  under("pairwise.d", estimate = d$effect.size, ci_low = d$lower.CL, ci_high = d$upper.CL),
  under("fit", r2 = summary(fit)$r.squared, adj_r2 = summary(fit)$adj.r.squared, r2_ci = share_limits(summary(fit)$r.squared, 5, 66)),
  under("fit", sigma = sigma(fit), ss_resid = deviance(fit), df = fit$rank - 1, df_resid = df.residual(fit), p = anova(fit)[1, 5]),
  under("terms", omega2_partial = 5 * (f - 1) / (5 * (f - 1) + 72)),
  under("means.observed", sd = tapply(InsectSprays$count, InsectSprays$spray, sd)),
  under("checks", breusch_pagan.p = bptest(fit)$p.value, shapiro_wilk.p = shapiro.test(resid(fit))$p.value),
  under("sensitivity.changes", index = unlist(changed) - 1, p = c(robust[changed[[1]]], unpooled[changed[[2]]])))
test <- oneway.test(count ~ spray, InsectSprays)
out$welch_one_way <- c(under("terms", statistic = test$statistic, df_resid = test$parameter[2], p = test$p.value),
  under("pairwise", statistic = welch[1, ], df = welch[2, ], p = robust),
  under("means", ci_low = sapply(sprays, function(y) t.test(y)$conf.int[1])))
test <- t.test(cars$mpg[cars$am == 1], cars$mpg[cars$am == 0])
out$welch_two <- c(under("pairwise", statistic = test$statistic, df = test$parameter, p = test$p.value, ci_low = test$conf.int[1]),
  under("terms", p = test$p.value))

fit <- lm(mpg ~ cyl + wt, cars)
for (method in c("holm", "fdr", "sidak", "scheffe", "bonferroni"))
  out[[method]] <- from_grid("pairwise", pairs_of(fit, "cyl"), adjust = method)
out$holm <- c(out$holm, under("inflation", gvif = vif(fit)[, 1], gvif_scaled = vif(fit)[, 3]),
  under("checks", influence.statistic = max(cooks.distance(fit))), outlier(fit),
  under("coefficients.beta", estimate = coef(lm(scale(mpg) ~ cyl + scale(wt), cars))[2:4] |> unname()))
versus <- contrast(emmeans(fit, "cyl"), "trt.vs.ctrl", ref = 2)
inside <- function(t) mvtnorm::pmvt(rep(-t, 2), rep(t, 2), df = 28, corr = cov2cor(vcov(versus)))  # exact in two dimensions
table <- summary(versus)
out$dunnett <- under("pairwise", p = 1 - sapply(abs(table$t.ratio), inside),
  ci_high = table$estimate + table$SE * uniroot(function(t) inside(t) - 0.95, c(2, 3), tol = 1e-9)$root)

fit <- lm(mpg ~ wt + cyl * am, cars, contrasts = list(cyl = contr.helmert))
terms <- c("wt", "cyl", "am", "cyl:am")
out$type_1 <- tests(anova(fit), terms, "F value")
out$type_2 <- tests(Anova(fit), terms, "F value")
out$type_2_robust <- tests(Anova(fit, white.adjust = "hc3"), terms, "F")
three <- Anova(sum_coded(lm(mpg ~ wt + cyl * am, cars)), type = 3)
eta <- three[terms, "Sum Sq"] / (three[terms, "Sum Sq"] + deviance(fit))
new <- data.frame(cyl = c("6", "4"), am = c("1", "0"), wt = c(3, 2.5))
cells <- emmeans(fit, c("cyl", "am"))
out$type_3 <- c(
  coefs(coef(summary(fit))), tests(three, terms, "F value"),
  under("terms", ss = three[terms, "Sum Sq"], eta2_partial = eta, eta2_partial_ci = mapply(share_limits, eta, three[terms, "Df"], 25)),
  from_grid("pairwise", pairs_of(fit, "cyl"), pairs_of(fit, "am"), later_minus_earlier(cells, by = "am"),
    later_minus_earlier(cells, by = "cyl"), adjust = "holm"),
  from_grid("contrasts", contrast(cells, list(a = c(-1, 0, 1, 1, 0, -1), b = rep(c(2, -1, -1), 2) / 4)), adjust = "holm"),
  under("predictions", mean.ci_low = predict(fit, new, interval = "confidence")[, "lwr"],
    new_row.ci_high = predict(fit, new, interval = "prediction")[, "upr"]))
small <- lm(mpg ~ wt, cars)
middle <- lm(mpg ~ cyl + wt, cars)
out$linear_steps <- under("steps", statistic = c(anova(small, middle)$F[2], anova(middle, fit)$F[2]),
  delta_r2 = diff(sapply(list(small, middle, fit), function(each) summary(each)$r.squared)))
out$linear_steps$shifts.change <- coef(fit)[["wt"]] - coef(small)[["wt"]]
out$linear_steps$shifts.relative_change <- coef(fit)[["wt"]] / coef(small)[["wt"]] - 1
out$robust_steps <- under("steps", p = waldtest(fit, small, vcov = vcovHC(fit, "HC3"))[2, 4])

fit <- lm(mpg ~ wt * cyl, cars)
trends <- emtrends(fit, "cyl", "wt")
probed <- emmeans(fit, "cyl", by = "wt", at = list(wt = mean(cars$wt) + -1:1 * sd(cars$wt)))
out$slopes <- c(
  from_grid("slopes", trends), from_grid("slope_differences", later_minus_earlier(trends), adjust = "tukey"),
  from_grid("probes", later_minus_earlier(probed), adjust = "tukey"),
  under("probes", sds = rep(-1:1, each = 3), value = summary(later_minus_earlier(probed))$wt),
  tests(Anova(sum_coded(lm(mpg ~ I(wt - mean(wt)) * cyl, cars)), type = 3), 2:4, "F value"),
  under("lines", intercept = coef(lm(mpg ~ 0 + cyl / wt, cars))[1:3], slopes.wt = coef(lm(mpg ~ 0 + cyl / wt, cars))[4:6]))

fit <- lm(log(mpg) ~ am * wt + I(wt^2), cars)
cars$centred <- cars$wt - mean(cars$wt)
out$curved <- c(
  coefs(coef(summary(fit))), tests(Anova(sum_coded(lm(log(mpg) ~ am * centred + I(centred^2), cars)), type = 3), 2:5, "F value"),
  under("slopes", estimate = coef(lm(log(mpg) ~ am / centred + I(centred^2), cars))[4:5]),
  under("means.back", estimate = summary(emmeans(fit, "am", type = "response"))$response),
  under("predictions.new_row", ci_low = exp(predict(fit, list(am = "1", wt = 3), interval = "prediction")[, "lwr"])))

fit <- lm(breaks ~ wool / tension, warpbreaks)
out$nested <- c(coefs(coef(summary(fit))), tests(anova(fit), 1:2, "F value"))
fit <- lm(breaks ~ tension + wool, warpbreaks)
out$cell_means <- c(coefs(coef(summary(update(fit, ~ . + 0)))), tests(Anova(fit), 1:2, "F value"), under("fit", r2 = summary(fit)$r.squared))
fit <- summary(lm(mpg ~ 0 + qsec, cars))
out$through_origin <- c(coefs(coef(fit)), under("fit", r2 = fit$r.squared, adj_r2 = fit$adj.r.squared, statistic = fit$fstatistic[[1]]))

fit <- lm(mpg ~ cyl * gear, cars)
out$empty_cell <- c(tests(Anova(fit), 1:3, "F value"),
  from_grid("means", emmeans(fit, "cyl"), emmeans(fit, "gear"), emmeans(fit, c("gear", "cyl")), p = FALSE))

fit <- lm(bwt ~ race + smoke + lwt, births)
out$proportional <- from_grid("means", emmeans(fit, "race", weights = "outer"), emmeans(fit, "smoke", weights = "outer"), p = FALSE)
fit <- lm(mpg ~ wt + am, cars)
out$clustered <- coefs(coeftest(fit, vcovCL(fit, ~carb, type = "HC1"), df = 5))
out$influential <- under("checks", influence.rows = which(cooks.distance(lm(mpg ~ hp * am, cars)) > 0.5) + 1)

fit <- glm(low ~ race * smoke + lwt, binomial, births, control = tight)
small <- glm(low ~ race, binomial, births, control = tight)
out$logistic <- c(
  coefs(coef(summary(fit))), likelihood(fit), mcfadden(fit), tests(Anova(sum_coded(fit), type = 3), 1:4, "LR Chisq"),
  under("fit", statistic = fit$null.deviance - deviance(fit)), under("checks", influence.statistic = max(cooks.distance(fit))), outlier(fit),
  under("coefficients.back", ci_low = c(plogis(confint.default(fit)[1, 1]), exp(confint.default(fit)[-1, 1]))))
out$logistic_steps <- under("steps", p = anova(small, fit, test = "LRT")[2, 5])
fit <- glm(low ~ race + lwt, binomial, births, control = tight)
out$logistic_hc3 <- coefs(coeftest(fit, vcovHC(fit, "HC3")))

fit <- glm(cbind(ncases, ncontrols) ~ alcgp, binomial, cancer, control = tight)
out$trials <- c(coefs(coef(summary(fit))), likelihood(fit), mcfadden(fit), tests(Anova(fit), 1, "LR Chisq"),
  under("checks", dispersion.statistic = sum(resid(fit, "pearson")^2)), under("fit", deviance = deviance(fit)),
  under("checks.dispersion", size = summary(update(fit, family = quasibinomial))$dispersion,
    p = pchisq(sum(resid(fit, "pearson")^2), df.residual(fit), lower.tail = FALSE)),
  under("means", back.estimate = summary(emmeans(fit, "alcgp", type = "response"))$prob,
    observed.mean = with(cancer, tapply(ncases, alcgp, sum) / tapply(total, alcgp, sum))))

fit <- glm(ncases ~ alcgp + offset(log(total)), poisson, cancer, control = tight)
link <- predict(fit, list(alcgp = "40-79", total = 100), se.fit = TRUE)
reached <- sapply(0:60, function(count) integrate(function(z) ppois(count, exp(link$fit + z * link$se.fit)) * dnorm(z), -8, 8)$value)
zero <- dpois(0, fitted(fit))
out$rates <- c(coefs(coef(summary(fit))), from_grid("means", emmeans(fit, "alcgp", offset = 0), p = FALSE),
  mcfadden(fit, update(fit, . ~ offset(log(total)))),
  under("checks.excess_zeros", observed = sum(cancer$ncases == 0), expected = sum(zero),
    statistic = (sum(cancer$ncases == 0) - sum(zero)) / sqrt(sum(zero * (1 - zero)))),
  under("predictions", mean.estimate = link$fit, new_row.ci_low = sum(reached < 0.025), new_row.ci_high = sum(reached < 0.975)))

fit <- glm(breaks ~ wool + tension, poisson, warpbreaks, control = tight)
quasi <- update(fit, family = quasipoisson)
adjusted <- function(fit, df) c(sapply(c("wool", "tension"), function(f) summary(pairs_of(fit, f), df = df)$p.value), recursive = TRUE)
f_tests <- Anova(quasi, test.statistic = "F")
out$poisson <- c(coefs(coef(summary(fit))), likelihood(fit), mcfadden(fit), under("sensitivity.changes",
  p = c(f_tests[flipped(Anova(fit)[[3]], f_tests[1:2, 4]), 4], adjusted(quasi, 50)[flipped(adjusted(fit, Inf), adjusted(quasi, 50))])))
out$quasipoisson <- c(coefs(coef(summary(quasi))), tests(f_tests, 1:2, grep("^F", names(f_tests))), under("fit", dispersion = summary(quasi)$dispersion))

negative_binomial <- function(formula) MASS::glm.nb(formula, MASS::quine, control = tight)
fit <- negative_binomial(Days ~ Eth + Age)
out$negative_binomial <- c(coefs(coef(summary(fit))), likelihood(fit), under("fit", theta = fit$theta),
  mcfadden(fit, negative_binomial(Days ~ 1)),
  under("terms", statistic = fit$twologlik - c(negative_binomial(Days ~ Age)$twologlik, negative_binomial(Days ~ Eth)$twologlik)))

fit <- clm(Sat ~ Infl * Cont, data = homes, control = list(gradTol = 1e-10))
cells <- expand.grid(Cont = levels(homes$Cont), Infl = levels(homes$Infl))
predicted <- predict(fit, cells, se.fit = TRUE, interval = TRUE)
by_cell <- function(name) c(rep(NaN, 15), t(predicted[[name]]))  # the two main effects come first
# With separate coefficients at each threshold this model is saturated, and the score test is then Pearson's χ².
observed <- table(interaction(homes$Cont, homes$Infl), homes$Sat)
expected <- predicted$fit * rowSums(observed)
out$ordinal <- c(
  coefs(coef(summary(fit))[-(1:2), ]), likelihood(fit), mcfadden(fit),
  under("thresholds", estimate = fit$alpha, se = coef(summary(fit))[1:2, 2]),
  under("probabilities", estimate = by_cell("fit"), se = by_cell("se.fit"), ci_low = by_cell("lwr"), ci_high = by_cell("upr")),
  under("checks", proportional_odds.statistic = sum((observed - expected)^2 / expected)))
fit <- MASS::polr(Sat ~ Infl + Cont, homes, Hess = TRUE, control = list(reltol = 1e-14))
out$ordinal_hc1 <- under("coefficients", se = sqrt(diag(sandwich(fit)) * 1681 / (1681 - 5))[1:3])

# A probe is named by the column's own value, whatever scaling or function the model applies.
probes <- function(fit, column) {
  x <- cars[[column]]
  at <- mean(x) + -1:1 * sd(x)
  reached <- sapply(at, function(value) all(tapply(x, cars$am, min) <= value & value <= tapply(x, cars$am, max)))
  c(from_grid("probes", later_minus_earlier(emmeans(fit, "am", by = column, at = setNames(list(at), column)))),
    under("probes", sds = -1:1, value = at, extrapolated = !reached))
}
out$probes_scaled <- probes(lm(mpg ~ wt * am, cars), "wt")
out$probes_logged <- probes(lm(mpg ~ log(hp) * am, cars), "hp")

# Each transformation of the outcome, with its inverse. Only a logarithm's differences come back, as ratios.
inverses <- list(log = list(log, exp), log2 = list(log2, \(y) 2^y), log10 = list(log10, \(y) 10^y),
  sqrt = list(sqrt, \(y) y^2), square = list(\(y) y^2, sqrt), cube = list(\(y) y^3, \(y) pmax(y, 0)^(1 / 3)),
  inverse = list(\(y) 1 / y, \(y) 1 / y))
for (name in names(inverses)) {
  back <- inverses[[name]][[2]]
  fit <- lm(y ~ cyl + wt, transform(cars, y = inverses[[name]][[1]](mpg)))
  of_grid <- function(grid) back(as.matrix(confint(grid)[c(2, 5, 6)]))
  at <- function(interval) back(predict(fit, list(cyl = "6", wt = 3), interval = interval))
  out[[name]] <- c(limits("means.back", of_grid(emmeans(fit, "cyl"))),
    limits("predictions.mean.back", at("confidence")), limits("predictions.new_row", at("prediction")),
    if (startsWith(name, "log")) c(limits("pairwise.back", of_grid(pairs_of(fit, "cyl"))),
      limits("coefficients.back", back(cbind(coef(fit), confint(fit))))))
}

# Scaling a predictor changes the coefficients, and leaves a prediction at its own values as it was.
new <- data.frame(am = c("1", "0"), wt = c(2, 6))
scaled <- function(data, divisor) {
  at <- function(interval) predict(lm(mpg ~ am * wt, data), new, interval = interval)
  c(coefs(coef(summary(lm(mpg ~ am * I((wt - mean(wt)) / divisor), data)))),
    limits("predictions.mean", at("confidence")), limits("predictions.new_row", at("prediction")),
    under("predictions", outside_data = "wt"[max(new$wt) > max(data$wt)]))
}
out$scale_center <- scaled(cars, 1)
out$scale_sd <- scaled(cars, sd(cars$wt))
out$scale_2sd <- scaled(cars, 2 * sd(cars$wt))
out$scale_outcome <- scaled(transform(cars, mpg = c(scale(mpg))), sd(cars$wt))
fit <- glm(low ~ smoke + lwt, binomial, births, control = tight)
out$scale_logistic <- under("predictions.mean.back", estimate = predict(fit, list(smoke = "1", lwt = 110), type = "response"))
out$logistic_clustered <- coefs(coeftest(fit, vcovCL(fit, ~age, type = "HC1")))

linear <- lm(mpg ~ cyl + wt, cars)
counted <- glm(breaks ~ wool + tension, poisson, warpbreaks, control = tight)
for (type in paste0("HC", 0:3)) {
  robust <- vcovHC(linear, type)
  out[[paste0("linear_", type)]] <- c(coefs(coeftest(linear, robust)), tests(Anova(linear, vcov. = robust), 1:2, "F"),
    from_grid("pairwise", pairs_of(linear, "cyl", vcov. = robust), adjust = "tukey"),
    under("fit", statistic = waldtest(linear, vcov = robust)$F[2]))
  robust <- vcovHC(counted, type)
  out[[paste0("poisson_", type)]] <- c(coefs(coeftest(counted, robust)),
    tests(Anova(counted, vcov. = robust, test.statistic = "Wald"), 1:2, "Chisq"))
}

visits <- transform(births, ftv = factor(ftv, ordered = TRUE))
fit <- clm(ftv ~ smoke + lwt, data = visits, control = list(gradTol = 1e-10))
robust <- sqrt(diag(vcovCL(fit, visits$age, type = "HC1")))
out$ordinal_clustered <- c(under("thresholds", se = robust[1:5]), under("coefficients", se = robust[6:7]))
fit <- clm(ftv ~ smoke + offset(log(age)), data = visits, control = list(gradTol = 1e-10))
# The manual of clm gives the log odds of a category or a lower one as threshold - xb - offset.
predicted <- diff(c(0, plogis(fit$alpha - fit$beta - log(30)), 1))
out$ordinal_offset <- c(coefs(coef(summary(fit))[6, , drop = FALSE]), likelihood(fit), under("thresholds", estimate = fit$alpha),
  setNames(as.list(predicted), paste0("predictions.probabilities.", levels(visits$ftv), ".estimate")))
fit <- lm(mpg ~ am + offset(wt), cars)
out$linear_offset <- c(coefs(coef(summary(fit))), limits("predictions.mean", predict(fit, list(am = "1", wt = 3), interval = "confidence")))
fit <- lm(mpg ~ am + offset(wt) + offset(log(hp)), cars)
out$two_offsets <- c(coefs(coef(summary(fit))), under("predictions.mean", estimate = predict(fit, list(am = "1", wt = 3, hp = 90))))
b <- clm(ftv ~ smoke * lwt, data = visits, control = list(gradTol = 1e-10))$beta
out$ordinal_lines <- under("lines", intercept = c(0, b[[1]]), slopes.lwt = b[[2]] + c(0, b[[3]]))
out$correlated <- c(under("correlations", wt.qsec = cor(cars$wt, cars$qsec)),
  under("numerics.wt", mean = mean(cars$wt), sd = sd(cars$wt), min = min(cars$wt), max = max(cars$wt)))

# Too many rows for Shapiro–Wilk, and so nearly normal that p is not 0. No random numbers, so that Python can follow.
z <- qnorm((1:6000 * 0.618034 + 1e-4) %% 1)
fit <- lm(y ~ x, data.frame(x = sin(1:6000), y = z + z^2 / 100 + z^3 / 200))
test <- jarque.bera.test(resid(fit))
moment <- function(power) mean(resid(fit)^power) / mean(resid(fit)^2)^(power / 2)
out$many_rows <- under("checks.jarque_bera", statistic = test$statistic, df = test$parameter, p = test$p.value,
  size = moment(3), kurtosis = moment(4) - 3)

# CR2 errors. `terms` holds each term's coefficients.
hotelling <- function(fit, robust, columns) Wald_test(fit, constrain_zero(columns), robust, test = "HTZ")
cr2 <- function(fit, cluster, terms, rows = seq_along(coef(fit))) {
  if (inherits(fit, "glm")) {  # on its last weighted least-squares step
    X <- sqrt(fit$weights) * model.matrix(fit)
    fit <- lm(X %*% coef(fit) + sqrt(fit$weights) * fit$residuals ~ 0 + X)
  }
  robust <- vcovCR(fit, cluster, "CR2")
  each <- as.data.frame(coef_test(fit, robust))
  each[-rows, -1] <- NA
  joint <- do.call(rbind, lapply(terms, function(columns) as.data.frame(hotelling(fit, robust, columns))))
  c(under("coefficients", se = each$SE, df = each$df_Satt, p = each$p_Satt),
    under("terms", statistic = joint$Fstat, df_resid = joint$df_denom, p = joint$p_val))
}
fit <- lm(mpg ~ cyl + wt, cars)
robust <- vcovCR(fit, cars$carb, "CR2")
each <- linear_contrast(fit, robust, rbind(c(0, 1, 0, 0), c(0, 0, 1, 0), c(0, -1, 1, 0)))
out$cr2 <- c(cr2(fit, cars$carb, list(2:3, 4)), under("fit", statistic = hotelling(fit, robust, 2:4)$Fstat),
  under("pairwise", se = each$SE, df = each$df))
out$cr2_steps <- with(hotelling(fit, robust, 2:3), under("steps", statistic = Fstat, df_resid = df_denom, p = p_val))
out$cr2_interaction <- cr2(sum_coded(lm(bwt ~ race * smoke + lwt, births)), births$age, list(2:3, 4, 5, 6:7))[4:6]
out$cr2_type_2 <- cr2(lm(bwt ~ race + lwt, births), births$age, list(2:3, 4))
# A cluster's own mean rests on that cluster alone, but the slopes within clusters do not.
out$cr2_fixed_effects <- cr2(lm(mpg ~ factor(carb) + wt + qsec, cars), cars$carb, list(7), rows = 7:8)[1:3]
out$cr2_logistic <- cr2(glm(low ~ race + lwt, binomial, births, control = tight), births$age, list(2:3, 4))
out$cr2_poisson <- out$cr2_quasipoisson <- cr2(glm(ftv ~ race + lwt, poisson, births, control = tight), births$age, list(2:3, 4))
theta <- MASS::glm.nb(ftv ~ race + lwt, births, control = tight)$theta
out$cr2_negative_binomial <- cr2(glm(ftv ~ race + lwt, MASS::negative.binomial(theta), births, control = tight), births$age, list(2:3, 4))
many <- transform(data.frame(x = sin(1:6000), y = z + z^2 / 100 + z^3 / 200), third = letters[1 + (1:6000 %% 7 > 3) + (1:6000 %% 50 == 0)])
out$cr2_many <- cr2(lm(y ~ third + x, many), (1:6000 * 2) %/% 5, list(2:3, 4))

write_reference(out, "reference.json")
