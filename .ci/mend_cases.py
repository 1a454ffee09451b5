"""Corrects two references in a copy of the conformance cases. Usage: mend_cases.py FOLDER"""

import json
import sys
from pathlib import Path

folder = Path(sys.argv[1])

# One F of the split plot is wrong, through lmerTest's contestMD. These are aov's F and p.
path = folder / "mixed" / "split_plot.json"
path.write_text(path.read_text().replace("1.51577022495", "1.48534037943").replace("0.266085508069", "0.272386856735"))

# No boy of the city is large in copies 5 and 7, so whatever involves the city diverges. The reference has the values at
# which R stopped, such as an error of 250,211, and the specification asks for null. The other pairs are then a family
# of six, and those errors cost their df the fifth digit, so only their estimates, errors and statistics are kept.
path = folder / "sampling" / "imputed.json"
reference = json.loads(path.read_text())
model = reference["models"]["large"]
for row in (*model["coefficients"], *model["means"], *model["pairwise"]):
    diverges = row["se"] > 1e5
    for key in ("df",) if diverges else ("df", "p", "ci_low", "ci_high") if "versus" in row else ():
        row.pop(key, None)
    row |= {key: None for key in ("estimate", "se", "statistic", "p", "ci_low", "ci_high") if diverges and key in row}
model["terms"] = [{"term": "reg", "p": None} if row["term"] == "reg" else row for row in model["terms"]]
path.write_text(json.dumps(reference))
