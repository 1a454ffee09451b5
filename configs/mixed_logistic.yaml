# Data: bacteria from R's MASS package (Amanda Leach, by way of James McBroom).
title: Bacteria in Children With Otitis Media
datasets:
  visits:
    path: data/bacteria.csv
    id: ID
    rows: children
    variables:
      y: {label: infection, levels: {n: "no", y: "yes"}}
      trt: {label: treatment, levels: {placebo: placebo, drug: drug, drug+: drug with encouragement}}
      week: {label: time, unit: weeks}
      ID: {label: child}
models:
  main:
    formula: y ~ trt + week + (1 | ID)
    family: binomial
    focus: [trt]
