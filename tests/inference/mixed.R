# Writes mixed.json: R's values for the models in mixed_cases.yaml. Run it in this folder: Rscript mixed.R
source("tables.R")
suppressMessages({library(lmerTest); library(afex)})
read <- function(name) read.csv(paste0("../../configs/data/", name, ".csv"), stringsAsFactors = TRUE)
gaps <- transform(read("machines"), shift = factor(c("day", "night", "night")))[-c(2, 3, 9, 20, 31, 32, 44), ]
jaws <- read("jaw_growth")
lmm <- function(formula, data, ...) {
  do.call(lmer, list(formula, data, ..., control = lmerControl("bobyqa", optCtrl = list(rhoend = 1e-12, maxfun = 1e6))))
}
glmm <- function(formula, data, family, ...) {
  do.call(glmer, list(formula, data, family, ..., control = glmerControl("bobyqa", tolPwrss = 1e-13, optCtrl = list(rhoend = 1e-10))))
}
t_tests <- function(fit, ...) {
  table <- coef(summary(fit, ...))
  under("coefficients", estimate = table[, 1], se = table[, 2], df = table[, 3], p = table[, 5])
}
z_tests <- function(fit) under("coefficients", estimate = fixef(fit), se = sqrt(diag(vcov(fit, use.hessian = TRUE))))
joint <- function(fit, ..., ddf = "Satterthwaite") {
  table <- do.call(rbind, lapply(list(...), function(L) contestMD(fit, L, ddf = ddf)))
  under("terms", statistic = table$`F value`, df_resid = table$DenDF, p = table$`Pr(>F)`)
}
random <- function(fit, order = seq_along(VarCorr(fit))) {
  blocks <- VarCorr(fit)[order]
  correlations <- unlist(lapply(blocks, function(block) attr(block, "correlation")[upper.tri(block)]))
  c(under("random", sd = unlist(lapply(blocks, attr, "stddev"))), if (length(correlations)) under("random", correlations = correlations))
}
# Nakagawa and Schielzeth's, with Johnson's mean variance for slopes.
shares <- function(fit, residual = sigma(fit)^2) {
  fixed <- var(drop(getME(fit, "X") %*% fixef(fit)))
  groups <- sum((getME(fit, "Z") %*% getME(fit, "Lambda"))^2) * sigma(fit)^2 / nobs(fit)
  total <- fixed + groups + residual
  under("fit", icc = groups / (groups + residual), r2_marginal = fixed / total, r2_conditional = (fixed + groups) / total)
}
grid_of <- function(fit, specs, df = "satterthwaite", ...) emmeans(fit, specs, lmer.df = df, ...)
polynomial <- function(codes) t(contr.poly(3)) %*% cbind(0, codes)
out <- list()

fit <- lmm(score ~ Machine + (1 | Worker/Machine), gaps, contrasts = list(Machine = contr.sum))
grid <- grid_of(fit, "Machine")
out$nested <- c(
  t_tests(fit), joint(fit, polynomial(contr.sum(3))), random(fit, 2:1), shares(fit), under("fit", sigma = sigma(fit)),
  from_grid("means", grid, p = FALSE), from_grid("pairwise", later_minus_earlier(grid), adjust = "tukey")
)
fit <- lmm(score ~ Machine + (Machine | Worker), gaps)
machine <- polynomial(contr.treatment(3))
out$factor_slopes <- c(t_tests(fit), joint(fit, machine), random(fit), shares(fit))
out$kenward_roger <- c(
  t_tests(fit, ddf = "Kenward-Roger"), joint(fit, machine, ddf = "Kenward-Roger"),
  from_grid("pairwise", later_minus_earlier(grid_of(fit, "Machine", "kenward-roger")), adjust = "tukey")
)
# Helmert's codes, scaled so that each slope is a level less the mean of those before it.
coded <- cbind(gaps, h = sweep(contr.helmert(3), 2, 2:3, "/")[gaps$Machine, ])
fit <- lmm(score ~ Machine + (h.1 + h.2 || Worker), coded, contrasts = list(Machine = contr.treatment(3, 3)))
out$uncorrelated <- c(t_tests(fit), joint(fit, polynomial(contr.treatment(3, 3))), random(fit))

fit <- lmm(score ~ Machine * shift + (1 | Worker/Machine), gaps)
table <- car::Anova(fit, type = 2, test.statistic = "F")
out$type_two <- under("terms", statistic = table$F, df_resid = table$Df.res, p = table$`Pr(>F)`)

fit <- lmm(distance ~ age * Sex + (age | Subject), jaws)
at <- contest1D(fit, c(1, 13, 1, 13))
margin <- qt(0.975, at$df) * sqrt(at$`Std. Error`^2 + drop(c(1, 13) %*% VarCorr(fit)$Subject %*% c(1, 13)) + sigma(fit)^2)
out$growth <- c(
  t_tests(fit), random(fit), shares(fit), joint(fit, rbind(c(0, 1, 0, 0.5)), rbind(c(0, 0, 1, 11)), rbind(c(0, 0, 0, 1))),
  from_grid("slopes", emtrends(fit, "Sex", "age", lmer.df = "satterthwaite")),
  under("predictions.new_row", ci_low = at$Estimate - margin, ci_high = at$Estimate + margin)
)
fit <- lmm(distance ~ age * Sex + (1 | Subject), jaws, REML = FALSE)
out$by_ml <- c(t_tests(fit), random(fit), likelihood(fit))

parts <- c("age + Sex + (1 | Subject)", "age * Sex + (1 | Subject)", "age * Sex + (age || Subject)", "age * Sex + (age | Subject)")
fits <- c(list(lm(distance ~ age + Sex, jaws)), lapply(paste("distance ~", parts), function(text) lmm(as.formula(text), jaws, REML = FALSE)))
gains <- 2 * diff(sapply(fits, logLik))
# A new variance lies on the boundary, which halves p. A new coefficient or correlation does not.
out$steps <- c(
  under("steps", statistic = gains, df = rep(1, 4), p = pchisq(gains, 1, lower.tail = FALSE) * c(0.5, 1, 0.5, 1)),
  under("models.growth.fit", aic = AIC(fits[[5]]), bic = BIC(fits[[5]]))
)

fit <- lmm(rt ~ prime * frequency + (prime | person) + (prime | word), read("priming_simulated"))
out$crossed <- c(t_tests(fit), random(fit, c("person", "word")), shares(fit))

bacteria <- read("bacteria")
fit <- glmm(y ~ trt + week + (1 | ID), bacteria, binomial, nAGQ = 25)
smaller <- lapply(c(y ~ week + (1 | ID), y ~ trt + (1 | ID)), glmm, bacteria, binomial, nAGQ = 25)
out$quadrature <- c(
  z_tests(fit), random(fit), likelihood(fit), shares(fit, pi^2 / 3),
  under("terms", statistic = 2 * (c(logLik(fit)) - sapply(smaller, logLik)))
)
seizures <- read("seizures")
fit <- glmm(y ~ trt + log(base) + period + (period | subject), seizures, poisson)
gain <- 2 * c(logLik(fit) - logLik(glmm(y ~ trt + log(base) + period + (1 | subject), seizures, poisson)))
out$laplace <- c(z_tests(fit), random(fit), likelihood(fit), shares(fit, log1p(1 / mean(seizures$y))))
out$count_steps <- under("steps", statistic = gain, df = 2, p = mean(pchisq(gain, 1:2, lower.tail = FALSE)))

dieters <- read("weight_loss")
long <- data.frame(id = factor(1:34), group = dieters$group, month = gl(3, 34), loss = unlist(dieters[-1]))
corrected <- function(fit) {
  table <- anova(fit, es = c("pes", "ges"))
  plain <- anova(fit, correction = "none")
  under("terms", df = table$`num Df`, df_resid = table$`den Df`, statistic = table$F, p = table$`Pr(>F)`, eta2_partial = table$pes,
        eta2_generalized = table$ges, mse = plain$MSE)
}
fit <- suppressMessages(aov_ez("id", "loss", long, "group", "month"))
grid <- emmeans(fit, c("month", "group"), model = "multivariate")
sphericity <- summary(fit)
out$anova <- c(
  corrected(fit), under("terms.sphericity", epsilon = sphericity$pval.adjustments[, "GG eps"], df = c(2, 4), df_resid = c(62, 62)),
  from_grid("means", emmeans(grid, "group"), emmeans(grid, "month"), grid, p = FALSE)
)
out$anova_type_two <- corrected(suppressMessages(aov_ez("id", "loss", long, "group", "month", type = 2)))
trials <- transform(read("priming_simulated"), rt = log(rt))
out$averaged <- corrected(suppressMessages(aov_ez("person", "rt", trials, within = c("prime", "frequency"), fun_aggregate = mean)))
paired <- with(dieters, t.test(wl3, wl1, paired = TRUE))
out$paired <- c(
  under("pairwise", statistic = paired$statistic, df = paired$parameter, p = paired$p.value, ci_low = paired$conf.int[1]),
  under("pairwise.d_z", estimate = with(dieters, mean(wl3 - wl1) / sd(wl3 - wl1))), under("terms", statistic = paired$statistic^2)
)
write_reference(out, "mixed.json")
