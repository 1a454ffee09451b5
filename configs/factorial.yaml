# Data: warpbreaks from R's datasets package (Tippett, 1950).
title: Warp Breaks by Wool and Tension
datasets:
  looms:
    path: data/warpbreaks.csv
    rows: looms
    variables:
      breaks: {label: number of breaks}
      tension: {levels: {L: low, M: medium, H: high}}
models:
  factorial:
    formula: breaks ~ wool * tension
    focus: [wool]
