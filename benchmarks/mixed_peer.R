# Fits the jobs that mixed_cases.py wrote to a JSON file, and replaces them with the results.
suppressMessages(library(lmerTest))
path <- commandArgs(TRUE)[1]
TIGHT <- list(rhoend = 1e-11, maxfun = 1e6)

read_rows <- function(job) {
  numbers <- readBin(job$path, "double", file.size(job$path) / 8)
  data <- setNames(as.data.frame(matrix(numbers, ncol = length(job$columns))), job$columns)
  groups <- startsWith(job$columns, "g")
  data[groups] <- lapply(data[groups], factor)
  data
}

described <- function(fit, deviance, covariance = vcov(fit)) {
  list(deviance = deviance, estimates = unname(fixef(fit)), se = unname(sqrt(diag(as.matrix(covariance)))))
}

linear <- function(job, data) {
  control <- if (job$tight) lmerControl("bobyqa", optCtrl = TIGHT, check.nobs.vs.nRE = "ignore") else lmerControl()
  fit <- lmer(reformulate(job$terms, "y"), data, REML = job$method == "reml", control = control)
  tested <- function(ddf) {
    table <- coef(summary(fit, ddf = ddf))
    joint <- lapply(job$tests, function(L) contestMD(fit, L, ddf = ddf)[c("F value", "DenDF")])
    unname(c(table[, "Std. Error"], table[, "df"], unlist(joint)))
  }
  c(described(fit, -2 * c(logLik(fit))), list(satterthwaite = tested("Satterthwaite")),
    if (job$kenward_roger) list(kenward_roger = tested("Kenward-Roger")))
}

generalized <- function(job, data) {
  control <- if (job$tight) glmerControl("bobyqa", tolPwrss = 1e-13, optCtrl = TIGHT) else glmerControl()
  bars <- job$terms[startsWith(job$terms, "(")]
  points <- if (identical(bars, "(1 | g0)")) 25 else 1
  binary <- job$method == "logit"
  # Under quadrature, lme4 measures the likelihood from that of the saturated model.
  saturated <- with(data, if (binary) dbinom(round(y * trials), trials, y, log = TRUE) else dpois(y, y, log = TRUE))
  deviance_of <- function(fit) -2 * (c(logLik(fit)) + (points > 1) * sum(saturated))
  fitted <- function(terms, ...) {
    glmer(reformulate(c(terms, "offset(shift)"), "y"), data, if (binary) binomial else poisson,
          weights = trials, control = control, nAGQ = points, ...)
  }
  fit <- fitted(job$terms)
  # lme4 keeps no Hessian for a singular fit, and falls back on errors that can be 10% off.
  covariance <- if (job$tight && isSingular(fit)) {
    theta <- getME(fit, "theta")
    optimum <- c(theta, fixef(fit))
    steps <- rep(4e-3, length(optimum))  # its deviance is too noisy for smaller ones
    hessian <- optimHess(optimum, fitted(job$terms, devFunOnly = TRUE), control = list(ndeps = steps))
    2 * MASS::ginv(hessian)[-seq_along(theta), -seq_along(theta)]
  } else vcov(fit)
  reduced <- vapply(job$tests, function(L) {
    data$rest <<- getME(fit, "X") %*% MASS::Null(t(L))
    deviance_of(fitted(c("0", "rest", bars)))
  }, 0)
  c(described(fit, deviance_of(fit), covariance), list(reduced = reduced))
}

run <- function(job) {
  data <- read_rows(job)
  method <- if (job$method %in% c("reml", "ml")) linear else generalized
  seconds <- c()
  repeat {
    spent <- system.time(result <- suppressMessages(suppressWarnings(method(job, data))), gcFirst = !job$tight)
    seconds <- c(seconds, spent[["user.self"]] + spent[["sys.self"]])
    if (job$tight || length(seconds) == 9 || sum(seconds) > 3) return(c(result, seconds = min(seconds)))
  }
}

jobs <- jsonlite::fromJSON(path, simplifyDataFrame = FALSE, simplifyMatrix = FALSE)
jobs <- lapply(jobs, function(job) replace(job, "tests", list(lapply(job$tests, function(L) do.call(rbind, L)))))
results <- lapply(jobs, function(job) tryCatch(run(job), error = function(error) list(error = conditionMessage(error))))
jsonlite::write_json(results, path, digits = NA, auto_unbox = TRUE, na = "string")
