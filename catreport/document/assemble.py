"""The whole document: its sections in order, with references, and with tables and figures numbered."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from catreport.config.manuscript import ManuscriptSpec
from catreport.config.schema import Config
from catreport.document.blocks import Block, Document, FrontMatter
from catreport.document.manuscript.floats import at_the_end
from catreport.document.manuscript.numbering import Float, Numbering, rewritten
from catreport.document.manuscript.paper import arrange, front_matter
from catreport.document.manuscript.references import Bibliography
from catreport.document.report import build_sections
from catreport.errors import ProblemCollector
from catreport.results.file_format import Provenance, Results
from catreport.results.plots import Plots
from catreport.wording.sentences import Wording
from catreport.wording.text import plain
lazy from catreport.document.manuscript.quoting import Quoter
lazy from catreport.document.manuscript.sources import read_manuscript

Sections = Mapping[str, Sequence[Block]]


def assemble(results: Results, plots: dict[str, Plots], config: Config, wording: Wording, folder: Path) -> Document:
    sections = build_sections(results, plots, config, wording)
    title = plain(wording.say("manuscript.title", title=results["title"], group=results["group"]))
    if config.manuscript:
        blocks, front = _paper(config.manuscript, title, sections, results, wording, folder)
    else:
        blocks, front = _report(sections, results, wording), None
    provenance = results["provenance"]
    return Document(title, tuple(blocks), front, config.report.paper, provenance["date"], _one_line(provenance))


def _report(sections: Sections, results: Results, wording: Wording) -> list[Block]:
    bibliography = Bibliography(wording, results["provenance"]["versions"])
    cited = {name: [rewritten(block, bibliography.cite) for block in blocks] for name, blocks in sections.items()}
    appendix = cited.pop("appendix")
    blocks = [*(block for section in cited.values() for block in section), *bibliography.section(), *appendix]
    return list(map(Numbering(blocks, {}, wording).apply, blocks))


def _paper(
    spec: ManuscriptSpec, title: str, sections: Sections, results: Results, wording: Wording, folder: Path
) -> tuple[list[Block], FrontMatter]:
    # The Markdown parser takes a while to import, and most reports need none.
    manuscript, findings = read_manuscript(spec, folder), ProblemCollector()
    floats = {block.key: block for section in sections.values() for block in section if isinstance(block, Float)}
    quoter = Quoter(results, floats, wording)
    own = {
        name: quoter.fill(source, findings, refers=name not in (spec.abstract, spec.author_note))
        for name, source in manuscript.sources.items()
    }
    findings.raise_any()

    paper = arrange(spec, title, {**sections, **own}, wording)
    bibliography = Bibliography(wording, results["provenance"]["versions"], manuscript.works)
    body, back = ([rewritten(block, bibliography.cite) for block in blocks] for blocks in (paper.body, paper.back))
    numbering = Numbering([*body, *back], paper.series, wording)
    last = at_the_end(body, list(numbering.numbers)) if spec.floats == "end" else []
    text = [block for block in body if not (last and isinstance(block, Float))]
    blocks = [*text, *bibliography.section(new_page=True), *last, *back]
    return list(map(numbering.apply, blocks)), front_matter(spec, title, own)


def _one_line(provenance: Provenance) -> str:
    versions = [f"{name} {version}" for name, version in provenance["versions"].items()]
    data = [f"data {name} sha256:{digest}" for name, digest in provenance["data_sha256"].items()]
    return "; ".join([*versions, f"config sha256:{provenance['config_sha256']}", *data])
