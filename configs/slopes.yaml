# Data: cats from R's MASS package (Fisher, 1947).
title: Heart Weight and Body Weight in Cats
datasets:
  cats:
    path: data/cats.csv
    rows: cats
    variables:
      Hwt: {label: heart weight, unit: g}
      Bwt: {label: body weight, unit: kg}
      Sex: {label: sex, levels: {F: female, M: male}}
models:
  separate_slopes:
    formula: Hwt ~ Bwt * Sex
    scale: {Bwt: center}
    predict:
      - {Sex: female, Bwt: 2.5}
      - {Sex: male, Bwt: 2.5}
