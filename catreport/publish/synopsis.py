"""What the index shows of a group's report. It is plain data, to be kept for as long as the report stays as it is."""

from typing import TypedDict

from catreport.document.blocks import Document, Finding
from catreport.results.file_format import Provenance, Results


class Size(TypedDict):
    n: int  # of people, where an id repeats
    observations: int


class Said(TypedDict):
    """In the markup of the sentence templates."""

    models: list[str]
    lead: str
    sentences: list[str]
    warnings: list[str]


class Synopsis(TypedDict):
    provenance: Provenance
    sizes: dict[str, Size]  # by model
    findings: list[Said]


def synopsis_of(results: Results, document: Document) -> Synopsis:
    return Synopsis(
        provenance=results["provenance"],
        sizes={
            name: Size(n=model["flow"].get("ids") or model["n"], observations=model["n"])
            for name, model in results["models"].items()
        },
        findings=list(map(_said, document.findings)),
    )


def _said(finding: Finding) -> Said:
    sentences, warnings = (list(map(str, each)) for each in (finding.sentences, finding.cautions))
    return Said(models=list(finding.models), lead=str(finding.lead), sentences=sentences, warnings=warnings)
