# A whole paper: the files in paper/ hold the authors' text, diagram and tables. No result is typed by hand.
# Data: ToothGrowth from R's datasets package (Crampton, 1947; Bliss, 1952). Names and affiliations are placeholders.
title: "Dose and Delivery of Vitamin C: A Reanalysis of Odontoblast Growth in Guinea Pigs"
datasets:
  teeth:
    path: data/tooth_growth.csv
    rows: guinea pigs
    variables:
      len: {label: odontoblast length}
      supp: {label: supplement, levels: {VC: ascorbic acid, OJ: orange juice}}
      dose: {levels: {0.5: 0.5 mg/day, 1: 1 mg/day, 2: 2 mg/day}}
models:
  growth:
    formula: len ~ supp * dose
    focus: [supp, dose]
    coding: {supp: simple, dose: successive}
manuscript:
  running_head: Dose and Delivery of Vitamin C
  authors:
    - name: First Author
      affiliation: Department of Nutrition, First University
    - name: Second Author
      affiliation: Department of Statistics, Second University
  author_note: paper/author_note.md
  abstract: paper/abstract.md
  keywords: [vitamin C, odontoblasts, dose response, factorial design]
  sections:
    - paper/introduction.md
    - Method: [paper/design.md, data, analysis]
    - results
    - paper/discussion.md
  appendices: [paper/codebook.md, appendix]
  references: paper/references.md
output:
  formats: [html, pdf, docx]
