# A randomized trial as a paper: the files in trial/ hold the authors' text and flow diagram.
# Data: colon from R's survival package (Moertel et al., 1990). Names and affiliations are placeholders.
title: "Three-Year Mortality After Adjuvant Therapy for Colon Cancer: A Reanalysis of a Randomized Trial"
datasets:
  colon:
    path: data/colon_cancer.csv
    rows: patients
    id: id
    exclude:  # each patient has one row for recurrence and one for death
      record of recurrence: {etype: [1]}
    variables:
      died: {compute: status * (time <= 1095), label: death within 3 years, levels: {0: no, 1: yes}}
      lost: {compute: (1 - status) * (time <= 1095), label: lost to follow-up, levels: {0: no, 1: yes}}
      rx: {label: arm, levels: {Obs: observation, Lev: levamisole, Lev+5FU: combination}}
      age: {unit: years}
      sex: {levels: {0: women, 1: men}}
      obstruct: {label: obstruction of the colon, levels: {0: no, 1: yes}}
      perfor: {label: perforation of the colon, levels: {0: no, 1: yes}}
      adhere: {label: adherence to nearby organs, levels: {0: no, 1: yes}}
      node4: {label: nodal status, levels: {0: up to 4 positive nodes, 1: over 4 positive nodes}}
      differ: {label: differentiation, levels: {1: well, 2: moderate, 3: poor}}
      extent: {label: local spread, levels: {1: submucosa, 2: muscle, 3: serosa, 4: contiguous structures}}
      surg: {label: long time from surgery to registration, levels: {0: no, 1: yes}}
descriptives:
  baseline:
    title: Baseline Characteristics of the Patients by Arm
    by: rx
    variables: [age, sex, obstruct, perfor, adhere, node4, differ, extent, surg]
models:
  primary: &primary
    title: Primary Outcome
    formula: died ~ rx + age + sex + node4
    subset: {lost: [no]}  # here and not in `exclude`, so that Table 1 has everyone randomized
    family: binomial
    focus: [rx]
    risks: true
    adjust: dunnett
  subgroups:
    <<: *primary
    title: Subgroups by Sex
    formula: died ~ rx * sex + age + node4
report:
  tables: []
  figures: []
  titles:  # a table that has a title here is shown
    primary.table.risks.rx: Death Within 3 Years by Arm
    subgroups.table.risks.rx:sex: Death Within 3 Years by Arm in Women and Men
  models:
    subgroups: {figures: [means]}
manuscript:
  running_head: Adjuvant Therapy for Colon Cancer
  authors:
    - name: First Author
      affiliation: Department of Oncology, First University
    - name: Second Author
      affiliation: Department of Statistics, Second University
  author_note: trial/author_note.md
  abstract: trial/abstract.md
  keywords: [colon cancer, adjuvant therapy, randomized trial, risk difference]
  sections:
    - trial/introduction.md
    - Method: [trial/design.md, trial/participants.md, analysis]
    - Results: [trial/baseline.md, results, diagnostics]
    - trial/discussion.md
  references: trial/references.md
output:
  formats: [html, pdf, docx]
