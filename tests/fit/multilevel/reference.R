# Writes reference.json: simulated rows, and lmerTest's and glmer's values for some models of them.
# Run it in this folder: Rscript reference.R
suppressMessages(library(lmerTest))
set.seed(1)
n <- 240
rows <- data.frame(one = 1, person = sample(0:23, n, TRUE, prob = 4:27), item = sample(0:9, n, TRUE), row = 1:n - 1)
rows <- transform(rows, site = person %% 6, x = round(rnorm(n, 1), 1), arm = sample(0:2, n, TRUE))
rows <- transform(rows, b = 1 * (arm == 1), c = 1 * (arm == 2), dose = round(rnorm(24), 1)[person + 1],
                  trials = sample(8, n, TRUE), shift = round(rnorm(n, 0, 0.3), 1))
varying <- function(group, sd) rnorm(max(group) + 1, 0, sd)[group + 1]
signal <- with(rows, 0.3 * x - 0.4 * b + varying(person, 1) + varying(person, 0.6) * x + varying(item, 0.6) + varying(site, 0.8))
rows <- transform(rows, score = round(signal + rnorm(n), 2), event = rbinom(n, 1, plogis(signal)),
                  share = rbinom(n, trials, plogis(signal)) / trials, count = rpois(n, exp(signal / 2 + shift + rnorm(n, 0, 0.5))))

FIXED <- c("one", "x", "b", "c", "dose")
TEST <- rbind(c(0, 0, 1, 0, 0), c(0, 0, 0, 1, 0), c(0, 1, 0, 0, 1))
TIGHT <- list(rhoend = 1e-11, maxfun = 1e6)

# `random` has, for each grouping, a list of its blocks of columns.
formula_of <- function(outcome, fixed, random) {
  bars <- unlist(Map(function(group, blocks) sprintf("(0 + %s | %s)", sapply(blocks, paste, collapse = " + "), group),
                     names(random), random))
  reformulate(c("0", fixed, bars), outcome)
}

described <- function(fit, random, options) {
  modes <- lapply(names(random), function(group) unname(as.matrix(ranef(fit)[[group]][unlist(random[[group]])])))
  blocks <- VarCorr(fit)
  owners <- sub("\\.[0-9]+$", "", names(blocks))
  covariances <- lapply(names(random), function(group) as.matrix(Matrix::bdiag(lapply(blocks[owners == group], unclass))))
  c(options, list(random = lapply(random, lapply, I), coefficients = unname(fixef(fit)), covariance = as.matrix(vcov(fit)),
                  covariances = covariances, modes = modes, singular = isSingular(fit), predictor = unname(head(predict(fit), 10))))
}

linear <- function(random, reml = TRUE) {
  control <- lmerControl("bobyqa", optCtrl = TIGHT)
  fit <- do.call(lmer, list(formula_of("score", FIXED, random), rows, REML = reml, control = control))
  tested <- function(ddf) {
    table <- unname(coef(summary(fit, ddf = ddf)))
    list(se = table[, 2], df = table[, 3], test = unname(unlist(contestMD(fit, TEST, ddf = ddf)[c("F value", "DenDF")])))
  }
  c(described(fit, random, list(reml = reml, loglik = c(logLik(fit)), sigma = sigma(fit))),
    list(satterthwaite = tested("Satterthwaite")), if (reml) list(kenward_roger = tested("Kenward-Roger")))
}

generalized <- function(outcome, random, points = 1) {
  counts <- outcome == "count"
  y <- rows[[outcome]]
  trials <- if (outcome == "share") rows$trials else rep(1, n)
  fitted <- function(fixed) {
    control <- glmerControl("bobyqa", tolPwrss = 1e-13, optCtrl = TIGHT)
    do.call(glmer, list(formula_of(outcome, c(fixed, "offset(shift)"), random), rows, if (counts) poisson else binomial,
                        weights = trials, control = control, nAGQ = points))
  }
  # Under quadrature, lme4 measures the likelihood from that of the saturated model.
  saturated <- sum(if (counts) dpois(y, y, log = TRUE) else dbinom(round(y * trials), trials, y, log = TRUE))
  loglik <- function(fit) c(logLik(fit)) + (points > 1) * saturated
  fit <- fitted(FIXED)
  described(fit, random, list(outcome = outcome, points = points, loglik = loglik(fit), first_two = loglik(fitted(FIXED[1:2]))))
}

intercept <- list("one")
slope <- list(c("one", "x"))
jsonlite::write_json(digits = I(12), auto_unbox = TRUE, path = "reference.json", list(
  rows = as.list(rows), fixed = FIXED, test = TEST,
  linear = list(
    intercept = linear(list(person = intercept)),
    slopes = linear(list(person = slope)),
    slopes_by_ml = linear(list(person = slope), reml = FALSE),
    uncorrelated = linear(list(person = list("one", "x"))),
    crossed = linear(list(item = intercept, person = slope)),
    nested = linear(list(site = intercept, person = slope)),
    singular = linear(list(person = slope, item = list(c("one", "b", "c")))),
    singular_by_ml = linear(list(person = slope, item = list(c("one", "b", "c"))), reml = FALSE)),
  generalized = list(
    binary_quadrature = generalized("event", list(person = intercept), 25),
    binomial_quadrature = generalized("share", list(person = intercept), 25),
    poisson_quadrature = generalized("count", list(person = intercept), 25),
    binary_laplace = generalized("event", list(person = intercept)),
    binomial_crossed = generalized("share", list(person = slope, item = intercept)),
    poisson_by_row = generalized("count", list(person = intercept, row = intercept)))))
