# Data: WeightLoss from R's carData package (contrived; courtesy of Michael Friendly). The file has a row per person.
title: Weight Loss Over Three Months
datasets:
  dieters:
    path: data/weight_loss.csv
    rows: participants
    wide:
      within: [month]
      values:
        loss: {wl1: [1], wl2: [2], wl3: [3]}
    variables:
      loss: {label: weight loss, unit: lb}
      group: {levels: {Control: control, Diet: diet, DietEx: diet and exercise}}
models:
  anova:
    formula: loss ~ group * month
    within: [month]
    coding: {month: successive}
