# Writes the example data from R's own packages. Run it in this folder: Rscript export.R
save <- function(data, name) write.csv(data, paste0(name, ".csv"), row.names = FALSE, quote = FALSE)
save(InsectSprays, "insect_sprays")
save(warpbreaks, "warpbreaks")
save(ToothGrowth, "tooth_growth")
save(cbind(model = rownames(mtcars), mtcars), "cars")
save(transform(esoph, total = ncases + ncontrols), "esophagus")
save(MASS::cats, "cats")
save(MASS::birthwt, "birth_weight")
save(MASS::quine, "absence")
save(with(MASS::housing, MASS::housing[rep(seq_along(Freq), Freq), c("Sat", "Infl", "Type", "Cont")]), "housing")
save(carData::WeightLoss[c("group", "wl1", "wl2", "wl3")], "weight_loss")
save(as.data.frame(nlme::Orthodont), "jaw_growth")
save(as.data.frame(nlme::Machines), "machines")
save(MASS::bacteria[c("ID", "trt", "week", "y")], "bacteria")
save(MASS::Pima.tr2, "diabetes")
save(MASS::epil[c("subject", "trt", "base", "age", "period", "y")], "seizures")
save(survival::colon, "colon_cancer")

# Each of 24 people sees each of 32 words once, after a related or an unrelated prime. Both vary in level and in priming.
set.seed(1)
trials <- expand.grid(word = 1:32, person = 1:24)
related <- (trials$word + trials$person) %% 2 - 0.5
common <- (trials$word > 16) - 0.5
varying <- function(by, level, slope) rnorm(max(by), 0, level)[by] + rnorm(max(by), 0, slope)[by] * related
rt <- 620 - 30 * related - 45 * common + 30 * related * common + varying(trials$person, 55, 30) + varying(trials$word, 30, 25)
save(data.frame(
  person = sprintf("P%02d", trials$person), word = sprintf("W%02d", trials$word), prime = ifelse(related > 0, "related", "unrelated"),
  frequency = ifelse(common > 0, "high", "low"), rt = round(rt + rnorm(nrow(trials), 0, 50))
), "priming_simulated")
