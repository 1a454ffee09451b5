# Writes described.json, which test_described.py holds the tables of the data to. Run it from this folder.
suppressMessages({library(survey); library(mice)})
whole <- read.csv("../../configs/data/school_districts.csv")
places <- seq_len(nrow(whole)) - 1
every <- c(api00 = 5, ell = 5, awards = 5, meals = 7, type = 11)
# As in tests/stacks.py.
copy_of <- function(number) {
  d <- whole
  for (name in names(every)) {
    gaps <- places %% every[name] == 0
    d[[name]][gaps] <- if (number) whole[[name]][(places[gaps] + 13 * number) %% nrow(d) + 1] else NA
  }
  transform(d, band = cut(api00, c(0, 600, 700, 1000)), met = as.numeric(awards == "Yes"), half = district %% 2)
}
d <- copy_of(0)

# Standardized differences by Yang and Dalton's (2012) formulas, averaged over the pairs of groups.
pairs <- function(groups, f) mean(combn(groups, 2, function(two) f(two[[1]], two[[2]])))
of_numbers <- function(groups) pairs(groups, function(a, b) abs(a[1] - b[1]) / sqrt((a[2]^2 + b[2]^2) / 2))
of_levels <- function(groups) pairs(groups, function(a, b) {
  spread <- function(p) diag(p[-1], length(p) - 1) - outer(p[-1], p[-1])
  sqrt(mahalanobis(a[-1], b[-1], (spread(a) + spread(b)) / 2))
})
table_of <- function(number, shares) {
  rows <- c(lapply(c("elementary", "high", "middle"), function(level) d$type %in% level), list(rep(TRUE, nrow(d))))
  meals <- lapply(rows, number)
  band <- lapply(rows, shares, "band")
  met <- lapply(rows, shares, "awards")
  list(meals = meals, band = band, awards = met,
       smd = c(of_numbers(meals[1:3]), of_levels(band[1:3]), of_levels(met[1:3])))
}
plain <- table_of(
  function(rows) with(d[rows & !is.na(d$meals), ], unname(c(mean(meals), sd(meals), quantile(meals)[2:4]))),
  function(rows, name) as.vector(prop.table(table(factor(d[[name]])[rows])))
)
d$uneven <- d$weight * (1 + places %% 4)
one <- svydesign(~district, weights = ~uneven, fpc = ~districts, data = d)
weighted <- table_of(
  function(rows) {
    own <- one[rows & !is.na(d$meals), ]
    unname(c(coef(svymean(~meals, own)), sqrt(coef(svyvar(~meals, own))), coef(svyquantile(~meals, own, 1:3 / 4, ci = FALSE))))
  },
  function(rows, name) unname(coef(svymean(reformulate(sprintf("factor(%s)", name)), one[rows & !is.na(d[[name]]), ])))
)

between <- list(c("ell", "meals"), c("ell", "met"), c("meals", "met"))
tested <- function(data, ...) lapply(between, function(two) {
  test <- cor.test(data[[two[1]]], data[[two[2]]], exact = FALSE, ...)
  unname(c(test$estimate, test$p.value, test$conf.int))
})
designed <- function(design) lapply(between, function(two) {
  x <- d[[two[1]]]; y <- d[[two[2]]]; both <- !is.na(x + y)
  moments <- cov.wt(cbind(x, y)[both, ], weights(design, "sampling")[both], cor = TRUE)
  design$variables$product <- ifelse(both, (x - moments$center[1]) * (y - moments$center[2]), 0)
  total <- svytotal(~product, design)
  df <- if (inherits(design, "svyrep.design")) degf(design) else degf(design[both, ])
  unname(c(moments$cor[1, 2], 2 * pt(-abs(coef(total) / SE(total)), df), df))
})
pooled <- lapply(between, function(two) {
  z <- sapply(1:5, function(number) atanh(cor(copy_of(number)[two])[1, 2]))
  p <- pool.scalar(z, rep(1 / (nrow(d) - 3), 5), nrow(d), 2)
  c(tanh(p$qbar), 2 * pt(-abs(p$qbar) / sqrt(p$t), p$df), tanh(p$qbar + qt(c(0.025, 0.975), p$df) * sqrt(p$t)))
})
unstratified <- svydesign(~district, weights = ~uneven, data = d)
jsonlite::write_json(list(
  plain = plain, weighted = weighted,
  pearson = tested(d), spearman = tested(d, method = "spearman"), listwise = tested(na.omit(d[c("ell", "meals", "met")])),
  survey = designed(one),
  strata = designed(svydesign(~1, strata = ~half, weights = ~uneven, data = d)),
  replicates = designed(as.svrepdesign(unstratified, "JK1", mse = TRUE)),
  clusters = designed(svydesign(~district, weights = ~ rep(1, nrow(d)), data = d)),
  pooled = pooled
), "described.json", digits = 12)
