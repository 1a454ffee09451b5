# A third of these women lack a skinfold, a blood pressure or a BMI. Leaving them out would waste their other values.
title: Skinfold Thickness in Women With and Without Diabetes
datasets:
  women:
    path: data/diabetes.csv
    rows: women
    variables:
      type: {label: diabetes status, levels: {"No": nondiabetic, "Yes": diabetic}}
      skin: {label: skinfold thickness, unit: mm, range: [1, 99]}
      bp: {label: diastolic blood pressure, unit: mm Hg}
      bmi: {label: BMI, unit: kg/m²}
      glu: {label: plasma glucose, unit: mg/dl}
      age: {unit: years}
models:
  skinfold:
    formula: log(skin) ~ type + age + bp
    focus: [type]
    impute: {copies: 30, using: [bmi, glu]}
