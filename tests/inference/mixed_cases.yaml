# The models that mixed.R fits. `gaps` leaves rows out, so that the designs are unbalanced.
datasets:
  gaps: {id: Worker}
  jaws: {path: ../../configs/data/jaw_growth.csv, variables: {age: {type: numeric}}}
  priming: {path: ../../configs/data/priming_simulated.csv}
  bacteria: {path: ../../configs/data/bacteria.csv, variables: {week: {type: numeric}}}
  seizures: {path: ../../configs/data/seizures.csv, variables: {period: {type: numeric}}}
  dieters:
    path: ../../configs/data/weight_loss.csv
    wide: {within: [month], values: {loss: {wl1: [first], wl2: [second], wl3: [third]}}}
  trials: {path: ../../configs/data/priming_simulated.csv, id: person}
models:
  nested: {dataset: gaps, formula: score ~ Machine + (1 | Worker/Machine), coding: {Machine: sum}}
  factor_slopes: {dataset: gaps, formula: score ~ Machine + (Machine | Worker)}
  kenward_roger: {dataset: gaps, formula: score ~ Machine + (Machine | Worker), df: kenward_roger}
  uncorrelated: {dataset: gaps, formula: score ~ Machine + (Machine || Worker), references: {Machine: C}}
  growth:
    dataset: jaws
    formula: distance ~ age * Sex + (age | Subject)
    predict: [{age: 13, Sex: Male}]
  type_two: {dataset: gaps, formula: score ~ Machine * shift + (1 | Worker/Machine), anova: 2, df: kenward_roger}
  by_ml: {dataset: jaws, formula: distance ~ age * Sex + (1 | Subject), estimation: ml}
  no_groups: {dataset: jaws, formula: distance ~ age + Sex}
  one_slope: {dataset: jaws, formula: distance ~ age + Sex + (1 | Subject)}
  intercepts: {dataset: jaws, formula: distance ~ age * Sex + (1 | Subject)}
  apart: {dataset: jaws, formula: distance ~ age * Sex + (age || Subject)}
  crossed: {dataset: priming, formula: rt ~ prime * frequency + (prime | person) + (prime | word)}
  quadrature: {dataset: bacteria, formula: y ~ trt + week + (1 | ID), family: binomial, event: y}
  count_intercepts: {dataset: seizures, formula: y ~ trt + log(base) + period + (1 | subject), family: poisson}
  laplace: {dataset: seizures, formula: y ~ trt + log(base) + period + (period | subject), family: poisson}
  anova: {dataset: dieters, formula: loss ~ group * month, within: [month]}
  anova_type_two: {dataset: dieters, formula: loss ~ group * month, within: [month], anova: 2}
  averaged: {dataset: trials, formula: log(rt) ~ prime * frequency, within: [prime, frequency]}
  paired: {dataset: dieters, formula: loss ~ month, within: [month], subset: {month: [first, third]}}
comparisons:
  steps: {models: [no_groups, one_slope, intercepts, apart, growth]}
  count_steps: {models: [count_intercepts, laplace]}
