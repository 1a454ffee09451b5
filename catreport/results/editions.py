"""Which data a build is of, as far as labels and dates tell."""

from typing import TypedDict

from catreport.results.file_format import Provenance
from catreport.results.tables import grouped


class Edition(TypedDict):
    label: str | None
    date: str | None
    datasets: list[str]  # none where it holds for all


def editions(provenance: Provenance) -> list[Edition]:
    labels, dates = provenance.get("data_labels", {}), provenance.get("data_dates", {})
    alike = grouped(provenance["data_sha256"], lambda name: (labels.get(name), dates.get(name)))
    return [
        Edition(label=label, date=date, datasets=names if len(alike) > 1 else [])
        for (label, date), names in alike.items()
        if label or date
    ]
