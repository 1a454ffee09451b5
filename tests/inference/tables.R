# What reference.R and mixed.R share. A key is a path into the results, and its values stand in the order of their rows.
suppressMessages(library(emmeans))
emm_options(msg.interaction = FALSE, msg.nesting = FALSE)
under <- function(table, ...) setNames(list(...), paste0(table, ".", names(list(...))))
from_grid <- function(name, ..., adjust = "none", p = TRUE) {
  parts <- lapply(list(...), function(grid) {
    table <- summary(grid, infer = TRUE, adjust = adjust, type = "link")
    unname(as.matrix(table[match("SE", names(table)) + c(-1, 0, 2, 3, 5)]))
  })
  all <- do.call(rbind, parts)
  c(under(name, estimate = all[, 1], se = all[, 2], ci_low = all[, 3], ci_high = all[, 4]), if (p) under(name, p = all[, 5]))
}
later_minus_earlier <- function(grid, ...) pairs(grid, ...) |> (\(x) { x@linfct <- -x@linfct; x })()
likelihood <- function(fit) under("fit", aic = AIC(fit), bic = BIC(fit), loglik = as.numeric(logLik(fit)))

# NA is what cannot be estimated. NaN is left unchecked.
write_reference <- function(out, path) {
  as_json <- function(values) lapply(c(values), function(value) if (is.nan(value)) "any" else value) |> unname()
  lines <- sapply(out, function(case) jsonlite::toJSON(lapply(case, as_json), auto_unbox = TRUE, digits = I(10), na = "null"))
  writeLines(c("{", paste0('"', names(out), '": ', lines, collapse = ",\n"), "}"), path)
}
