# Data: birthwt from R's MASS package (Hosmer & Lemeshow, 1989).
title: Smoking in Pregnancy and Low Birth Weight
datasets:
  births:
    path: data/birth_weight.csv
    rows: births
    variables:
      low: {label: low birth weight, levels: {0: no, 1: yes}}
      smoke: {label: smoking status, levels: {0: nonsmokers, 1: smokers}}
      race: {levels: {1: White, 2: Black, 3: other}}
      lwt: {label: mother's weight, unit: pounds}
models:
  unadjusted:
    formula: low ~ smoke
    family: binomial
  adjusted:
    formula: low ~ smoke + race + lwt
    focus: [smoke]
    family: binomial
    scale: {lwt: center}
comparisons:
  adjustment:
    title: Smoking Before and After Adjustment
    models: [unadjusted, adjusted]
