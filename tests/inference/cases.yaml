# The models whose values reference.R computes, under the same names.
datasets:
  sprays: {path: ../../configs/data/insect_sprays.csv}
  looms: {path: ../../configs/data/warpbreaks.csv, variables: {tension: {levels: [L, M, H]}}}
  cars:
    path: ../../configs/data/cars.csv
    variables: {cyl: {type: categorical}, gear: {type: categorical}, carb: {type: categorical}}
  births: {path: ../../configs/data/birth_weight.csv, variables: {race: {type: categorical}}}
  visits: {path: ../../configs/data/birth_weight.csv, variables: {ftv: {levels: [0, 1, 2, 3, 4, 6]}}}
  simulated: {}  # made alike by test_against_r.py and reference.R
  absence: {path: ../../configs/data/absence.csv}
  esophagus:
    path: ../../configs/data/esophagus.csv
    variables: {alcgp: {levels: [0-39g/day, 40-79, 80-119, 120+]}, total: {type: numeric}}
  housing:
    path: ../../configs/data/housing.csv
    variables: {Sat: {levels: [Low, Medium, High]}, Infl: {levels: [Low, Medium, High]}}
models:
  one_way:
    dataset: sprays
    formula: count ~ spray
    coding: {spray: sum}
    contrasts:
      strong: {spray: {A: 1/3, B: 1/3, F: 1/3, C: -1/3, D: -1/3, E: -1/3}}
      c_d: {spray: {C: 1, D: -1}}
  holm: {dataset: cars, formula: mpg ~ cyl + wt, adjust: holm}
  fdr: {dataset: cars, formula: mpg ~ cyl + wt, adjust: fdr}
  sidak: {dataset: cars, formula: mpg ~ cyl + wt, adjust: sidak}
  scheffe: {dataset: cars, formula: mpg ~ cyl + wt, adjust: scheffe}
  bonferroni: {dataset: cars, formula: mpg ~ cyl + wt, adjust: bonferroni}
  dunnett: {dataset: cars, formula: mpg ~ cyl + wt, adjust: dunnett, references: {cyl: 6}}
  type_1: {dataset: cars, formula: mpg ~ wt + cyl * am, anova: 1}
  type_2: {dataset: cars, formula: mpg ~ wt + cyl * am, anova: 2}
  type_3:
    dataset: cars
    formula: mpg ~ wt + cyl * am
    coding: {cyl: helmert_r}
    adjust: holm
    predict: [{cyl: 6, am: 1, wt: 3}, {cyl: 4, am: 0, wt: 2.5}]
    contrasts:
      gap: {"cyl:am": {"4:1": 1, "4:0": -1, "8:1": -1, "8:0": 1}}
      small: {cyl: {4: 1, 6: -1/2, 8: -1/2}}
  type_2_robust: {dataset: cars, formula: mpg ~ wt + cyl * am, anova: 2, se: HC3}
  slopes: {dataset: cars, formula: mpg ~ wt * cyl}
  curved: {dataset: cars, formula: log(mpg) ~ am * wt + I(wt^2), predict: [{am: 1, wt: 3}]}
  nested: {dataset: looms, formula: breaks ~ wool / tension}
  cell_means: {dataset: looms, formula: breaks ~ 0 + tension + wool}
  through_origin: {dataset: cars, formula: mpg ~ 0 + qsec}
  empty_cell: {dataset: cars, formula: mpg ~ cyl * gear}
  proportional: {dataset: births, formula: bwt ~ race + smoke + lwt}
  clustered: {dataset: cars, formula: mpg ~ wt + am, se: {cluster: carb, type: CR1}}
  influential: {dataset: cars, formula: mpg ~ hp * am}
  logistic: {dataset: births, formula: low ~ race * smoke + lwt, family: binomial}
  logistic_small: {dataset: births, formula: low ~ race, family: binomial}
  logistic_hc3: {dataset: births, formula: low ~ race + lwt, family: binomial, se: HC3}
  trials: {dataset: esophagus, formula: ncases ~ alcgp, family: binomial, trials: total}
  rates:
    dataset: esophagus
    formula: ncases ~ alcgp + offset(log(total))
    family: poisson
    predict: [{alcgp: 40-79, total: 100}]
  poisson: {dataset: looms, formula: breaks ~ wool + tension, family: poisson}
  quasipoisson: {dataset: looms, formula: breaks ~ wool + tension, family: quasipoisson}
  negative_binomial: {dataset: absence, formula: Days ~ Eth + Age, family: negative_binomial}
  ordinal: {dataset: housing, formula: Sat ~ Infl * Cont, family: ordinal}
  ordinal_hc1: {dataset: housing, formula: Sat ~ Infl + Cont, family: ordinal, se: HC1}
  probes_scaled: {dataset: cars, formula: mpg ~ wt * am, scale: {wt: 2sd}}
  probes_logged: {dataset: cars, formula: mpg ~ log(hp) * am}
  log: {dataset: cars, formula: log(mpg) ~ cyl + wt, predict: &car [{cyl: 6, wt: 3}]}
  log2: {dataset: cars, formula: log2(mpg) ~ cyl + wt, predict: *car}
  log10: {dataset: cars, formula: log10(mpg) ~ cyl + wt, predict: *car}
  sqrt: {dataset: cars, formula: sqrt(mpg) ~ cyl + wt, predict: *car}
  square: {dataset: cars, formula: I(mpg^2) ~ cyl + wt, predict: *car}
  cube: {dataset: cars, formula: I(mpg^3) ~ cyl + wt, predict: *car}
  inverse: {dataset: cars, formula: I(mpg^-1) ~ cyl + wt, predict: *car}
  scale_center: {dataset: cars, formula: mpg ~ am * wt, scale: {wt: center}, predict: &two [{am: 1, wt: 2}, {am: 0, wt: 6}]}
  scale_sd: {dataset: cars, formula: mpg ~ am * wt, scale: {wt: sd}, predict: *two}
  scale_2sd: {dataset: cars, formula: mpg ~ am * wt, scale: {wt: 2sd}, predict: *two}
  scale_outcome: {dataset: cars, formula: mpg ~ am * wt, scale: {wt: sd, mpg: sd}, predict: *two}
  scale_logistic: {dataset: births, formula: low ~ smoke + lwt, family: binomial, scale: {lwt: sd}, predict: [{smoke: 1, lwt: 110}]}
  linear_HC0: {dataset: cars, formula: mpg ~ cyl + wt, se: HC0}
  linear_HC1: {dataset: cars, formula: mpg ~ cyl + wt, se: HC1}
  linear_HC2: {dataset: cars, formula: mpg ~ cyl + wt, se: HC2}
  linear_HC3: {dataset: cars, formula: mpg ~ cyl + wt, se: HC3}
  poisson_HC0: {dataset: looms, formula: breaks ~ wool + tension, family: poisson, se: HC0}
  poisson_HC1: {dataset: looms, formula: breaks ~ wool + tension, family: poisson, se: HC1}
  poisson_HC2: {dataset: looms, formula: breaks ~ wool + tension, family: poisson, se: HC2}
  poisson_HC3: {dataset: looms, formula: breaks ~ wool + tension, family: poisson, se: HC3}
  logistic_clustered: {dataset: births, formula: low ~ smoke + lwt, family: binomial, se: {cluster: age, type: CR1}}
  ordinal_clustered: {dataset: visits, formula: ftv ~ smoke + lwt, family: ordinal, se: {cluster: age, type: CR1}}
  ordinal_offset: {dataset: visits, formula: ftv ~ smoke + offset(log(age)), family: ordinal, predict: [{smoke: 1, age: 30}]}
  linear_offset: {dataset: cars, formula: mpg ~ am + offset(wt), predict: [{am: 1, wt: 3}]}
  two_offsets: {dataset: cars, formula: mpg ~ am + offset(wt) + offset(log(hp)), predict: [{am: 1, wt: 3, hp: 90}]}
  ordinal_lines: {dataset: visits, formula: ftv ~ smoke * lwt, family: ordinal}
  correlated: {dataset: cars, formula: mpg ~ wt + qsec}
  many_rows: {dataset: simulated, formula: y ~ x}
  weight_only: {dataset: cars, formula: mpg ~ wt}
  weight_only_hc3: {dataset: cars, formula: mpg ~ wt, se: HC3}
  cr2: {dataset: cars, formula: mpg ~ cyl + wt, se: {cluster: carb}}
  cr2_small: {dataset: cars, formula: mpg ~ wt, se: {cluster: carb}}
  cr2_interaction: {dataset: births, formula: bwt ~ race * smoke + lwt, se: {cluster: age}}
  cr2_type_2: {dataset: births, formula: bwt ~ race + lwt, se: {cluster: age}, anova: 2}
  cr2_fixed_effects: {dataset: cars, formula: mpg ~ carb + wt + qsec, se: {cluster: carb}}
  cr2_logistic: {dataset: births, formula: low ~ race + lwt, family: binomial, se: {cluster: age}}
  cr2_poisson: {dataset: births, formula: ftv ~ race + lwt, family: poisson, se: {cluster: age}}
  cr2_quasipoisson: {dataset: births, formula: ftv ~ race + lwt, family: quasipoisson, se: {cluster: age}}
  cr2_negative_binomial: {dataset: births, formula: ftv ~ race + lwt, family: negative_binomial, se: {cluster: age}}
  cr2_many: {dataset: simulated, formula: y ~ third + x, se: {cluster: couple}}
  welch_two: {dataset: cars, formula: mpg ~ am, se: welch}
  welch_one_way: {dataset: sprays, formula: count ~ spray, se: welch}
comparisons:
  cr2_steps: {models: [cr2_small, cr2]}
  linear_steps: {models: [weight_only, holm, type_3]}
  robust_steps: {models: [weight_only_hc3, type_2_robust]}
  logistic_steps: {models: [logistic_small, logistic]}
