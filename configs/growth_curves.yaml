# Data: Orthodont from R's nlme package (Potthoff and Roy, 1964).
title: Jaw Growth From 8 to 14 Years
datasets:
  children:
    path: data/jaw_growth.csv
    id: Subject
    rows: children
    variables:
      distance: {label: jaw distance, unit: mm}
      age: {unit: years}
      Sex: {label: sex, levels: {Female: girls, Male: boys}}
      Subject: {label: child}
models:
  intercepts:
    title: One Rate of Growth for Each Sex
    formula: distance ~ age * Sex + (1 | Subject)
    scale: {age: center}
  slopes:
    title: Each Child's Own Growth
    formula: distance ~ age * Sex + (1 + age | Subject)
    scale: {age: center}
comparisons:
  growth: {title: Whether Children Differ in Their Growth, models: [intercepts, slopes]}
