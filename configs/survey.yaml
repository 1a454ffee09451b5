# A cluster sample: every school in 15 of California's 757 districts.
title: School Performance in California
datasets:
  schools:
    path: data/school_districts.csv
    rows: schools
    survey: {weights: weight, clusters: district, population: districts}
    variables:
      api00: {label: performance index}
      type: {label: school type, levels: [elementary, middle, high]}
      meals: {label: share of pupils with subsidized meals, unit: "%"}
      weight: {label: the sampling weight}
models:
  performance:
    formula: api00 ~ type + meals
