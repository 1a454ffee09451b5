import io
import zipfile
from dataclasses import replace

import docx
import pytest
from render.documents import as_manuscript, hard, ordinary

from catreport.render.outputs import render

pytestmark = [pytest.mark.quick, pytest.mark.needs("font")]


def opened(document):
    return docx.Document(io.BytesIO(render(document, "docx", None)["report.docx"]))


@pytest.fixture(scope="module")
def paper():
    return opened(as_manuscript(ordinary()))


def test_paragraphs_have_words_own_styles(paper):
    styles = {paragraph.text: paragraph.style.name for paragraph in paper.paragraphs}
    expected = {"Results": "Heading 1", "Lifetime": "Heading 2", "Checks": "Heading 3", "Table 1": "Caption"}
    expected |= {"Normality": "List Bullet", "Fit": "List Number", "Outliers. None stood out.": "Body Text"}
    assert {words: styles[words] for words in expected} == expected
    assert paper.paragraphs[0].style.name == "Title"
    assert paper.styles["Body Text"].paragraph_format.line_spacing == 2


@pytest.mark.parametrize("document", [hard(), as_manuscript(ordinary())], ids=["report", "paper"])
def test_every_style_in_use_is_defined(document):
    file = opened(document)
    used = file.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= {style.style_id for style in file.styles}


def test_italics_and_scripts_are_real(paper):
    (finding,) = (paragraph for paragraph in paper.paragraphs if paragraph.text.startswith("It differed"))
    assert [run.text for run in finding.runs if run.italic][:2] == ["F", "p"]
    assert {run.text for run in finding.runs if run.font.subscript} == {"p"}
    assert {run.text for run in finding.runs if run.font.superscript} == {"2"}
    assert {link.fragment for link in finding.hyperlinks} == set(paper.element.xpath("//w:bookmarkStart/@w:name"))


def test_tables_are_editable_and_have_no_upright_rules(paper):
    (table,) = paper.tables
    assert [cell.text for cell in table.rows[3].cells] == ["Low", "−5.29*", "[−7.75,\xa0−2.82]", ".021"]
    rules = table.style.element.xpath(".//w:tblBorders/*") + paper.element.xpath("//w:tcBorders/*")
    assert {rule.tag.partition("}")[2] for rule in rules} == {"top", "bottom"}


def test_figures_have_alt_text_and_300_dpi(paper):
    assert paper.element.xpath("//wp:docPr/@descr") == ["Means by Diet"]
    (part,) = paper.part.package.image_parts
    assert part.image.px_width / paper.inline_shapes[0].width.inches == pytest.approx(300, abs=1)


def test_each_numbered_list_starts_afresh(paper):
    fit, look, again = paper.element.xpath("//w:p/w:pPr/w:numPr/w:numId/@w:val")
    assert fit == look != again
    assert {fit, again} <= set(paper.part.numbering_part.element.xpath("w:num[.//w:startOverride]/@w:numId"))


def test_metadata_is_the_documents_own():
    document = replace(as_manuscript(ordinary()), provenance="0123456789" * 40, date="2024-03-05T06:07:08+02:00")
    properties = opened(document).core_properties
    assert (properties.title, properties.comments) == (document.title, document.provenance)
    assert properties.author == "First Author; Second Author; Third Author"
    assert properties.created.isoformat() == "2024-03-05T04:07:08+00:00"
    assert opened(hard()).core_properties.created is None
    names = zipfile.ZipFile(io.BytesIO(render(hard(), "docx", None)["report.docx"])).namelist()
    assert not [name for name in names if "thumbnail" in name]
