# Data: simulated, by data/export.R.
title: Priming of Common and Rare Words (Simulated Data)
datasets:
  trials:
    path: data/priming_simulated.csv
    id: person
    rows: participants
    variables:
      rt: {label: response time, unit: ms}
      prime: {levels: [unrelated, related]}
      frequency: {levels: [low, high]}
      person: {label: participant}
models:
  main:
    formula: rt ~ prime * frequency + (1 + prime | person) + (1 + prime | word)
    coding: {prime: simple, frequency: simple}
    df: kenward_roger
