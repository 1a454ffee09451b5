"""The whole document: its sections in order, with references, and with tables and figures numbered."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from catreport.config.manuscript import ManuscriptSpec, parts_of
from catreport.config.schema import Config
from catreport.document.blocks import Block, Document, FrontMatter
from catreport.document.manuscript.floats import after_first_mention, at_the_end
from catreport.document.manuscript.footnotes import with_numbered_footnotes
from catreport.document.manuscript.numbering import Numbering
from catreport.document.manuscript.paper import arrange, front_matter
from catreport.document.manuscript.references import Bibliography
from catreport.document.manuscript.traversal import Float, rewritten, targets
from catreport.document.report import Report, Sections, check_titles, uses_in
from catreport.document.sections.cautions import caution
from catreport.document.sections.model_view import ModelView, headed
from catreport.errors import ProblemCollector
from catreport.results.editions import editions
from catreport.results.file_format import Provenance, Results
from catreport.results.plots import Plots
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, plain
lazy from catreport.document.manuscript.picture_text import lettered
lazy from catreport.document.manuscript.quoting import Quoter
lazy from catreport.document.manuscript.sources import Manuscript, read_manuscript


@dataclass(frozen=True)
class Body:
    """A document's blocks, and what they were made with."""

    blocks: list[Block]
    sections: Sections  # the generated ones and the authors', before citing and numbering
    numbering: Numbering
    front: FrontMatter | None = None


def assemble(results: Results, plots: dict[str, Plots], config: Config, wording: Wording, folder: Path) -> Document:
    manuscript = read_manuscript(config, folder) if config.has_own_text else None
    report = Report(results, plots, config, wording, mentioned_in(manuscript))
    partial = bool(results["failed"] or results["group"])
    check_titles(config.report.titles, [*blocks for blocks in report.sections.values()], partial)
    body = body_of(report, manuscript)
    blocks = tuple(map(lettered, body.blocks) if manuscript else body.blocks)
    provenance = results["provenance"]
    front, dateline = body.front, wording.say("editions.dateline", editions=editions(provenance))
    if front and dateline and config.manuscript and config.manuscript.data_note:
        front = replace(front, author_note=(*front.author_note, (*dateline, Run("."))))
    return Document(
        _title(report),
        blocks,
        front,
        config.report.paper,
        provenance["date"],
        one_line(provenance),
        config.report.subtitle or "",
        tuple(config.report.author),
        "" if front else plain(dateline),
        tuple(report.findings),
    )


def mentioned_in(manuscript: Manuscript | None) -> list[str]:
    return [name.replace(".figure.", ".", 1) for name in manuscript.quotations] if manuscript else []


def body_of(report: Report, manuscript: Manuscript | None) -> Body:
    spec = report.config.manuscript
    return _paper(spec, manuscript, _title(report), report) if spec and manuscript else _report(report, manuscript)


def _title(report: Report) -> str:
    return plain(report.wording.say("manuscript.title", title=report.results["title"], group=report.results["group"]))


def _report(report: Report, manuscript: Manuscript | None) -> Body:
    wording, floats = report.wording, floats_in(report.sections)
    introduction = own = [*blocks for blocks in _filled(manuscript, report).values()] if manuscript else []
    sections = report.with_methods(uses_in([*each for each in (introduction, *report.sections.values())]), True)
    method = headed(wording.phrase("manuscript.method_heading"), 1, [*sections["data"][1:], *sections["analysis"][1:]])
    summary = headed(wording.phrase("manuscript.summary_heading"), 1, sections["summary"]) if introduction else None
    body = [*(summary or sections["summary"]), *method, *sections["results"], *sections["diagnostics"]]
    appendix = sections["appendix"]
    if introduction:
        movable = floats | floats_in({"": introduction})
        introduction, body, appendix = after_first_mention([introduction, body, appendix], movable)
        body = [*with_numbered_footnotes(introduction, wording), *body]
    bibliography = Bibliography(wording, report.results["provenance"]["versions"])
    blocks = [*(rewritten(block, bibliography.cite) for block in body), *bibliography.section(), *appendix]
    numbering = Numbering(blocks, {}, wording)
    return Body(list(map(numbering.apply, blocks)), sections | {"introduction": own}, numbering)


def floats_in(sections: Sections) -> dict[str, Float]:
    return {block.key: block for section in sections.values() for block in section if isinstance(block, Float)}


def _filled(manuscript: Manuscript, report: Report, front: Collection[str | None] = ()) -> Sections:
    """The authors' files, with results in the place of their names."""
    problems = ProblemCollector()
    quoter = Quoter(report.results, floats_in(report.sections), manuscript.blocks, report.wording)
    own = {name: quoter.fill(source, problems, refers=name not in front) for name, source in manuscript.sources.items()}
    problems.raise_any()
    return own


def _paper(spec: ManuscriptSpec, manuscript: Manuscript, title: str, report: Report) -> Body:
    results, wording, floats = report.results, report.wording, floats_in(report.sections)
    own = _filled(manuscript, report, (spec.abstract, spec.author_note))
    if not spec.has_findings:
        own = _with_cautions(own, parts_of(spec.body), report.views, floats)
    placed = [*(own | report.sections).get(name, ()) for name in (*spec.placed, spec.abstract or "")]
    uses = uses_in([*placed, *(floats[key] for block in placed for key in targets(block) if key in floats)])
    sections = report.with_methods(uses, of_all=False)
    paper = arrange(spec, title, sections | own, wording)
    bibliography = Bibliography(wording, results["provenance"]["versions"], manuscript.works)
    body, back = ([rewritten(block, bibliography.cite) for block in blocks] for blocks in (paper.body, paper.back))
    numbering = Numbering([*body, *back], paper.series, wording)
    last = at_the_end(body, list(numbering.numbers)) if spec.floats == "end" else []
    text = [block for block in body if not (last and isinstance(block, Float))]
    blocks = [*text, *bibliography.section(new_page=True), *last, *back]
    blocks = list(map(numbering.apply, with_numbered_footnotes(blocks, wording)))
    return Body(blocks, sections | own, numbering, front_matter(spec, title, own))


def _with_cautions(own: Sections, body: Iterable[str], views: Sequence[ModelView], floats: Collection[str]) -> Sections:
    """Without generated results, a model's cautions follow the first paragraph that quotes one of its findings."""
    waiting, cautioned = {view.name: view for view in views}, dict(own)
    for name in (name for name in body if name in own):
        cautioned[name] = []
        for block in own[name]:
            quoted = sorted({use.model for use in uses_in([block]) if use.what != "model"} & waiting.keys())
            cautioned[name].append(block)
            for model in quoted:
                residuals = [key for key in [f"{model}.diagnostics"] if key in floats]
                cautioned[name] += caution(waiting.pop(model), named=True, figures=residuals)
    return cautioned


def one_line(provenance: Provenance) -> str:
    versions = [f"{name} {version}" for name, version in provenance["versions"].items()]
    versions += [
        f"plugin {each['name']} {each.get('version') or 'sha256:' + each['sha256']}"
        for each in provenance.get("plugins", [])
    ]
    data = [f"data {name} sha256:{digest}" for name, digest in provenance["data_sha256"].items()]
    return "; ".join([*versions, f"config sha256:{provenance['config_sha256']}", *data])
