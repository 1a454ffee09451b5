import os
import re
import shutil

import pytest
from reporting import report_of

from catreport.document.blocks import Paragraph
from catreport.errors import InputError
from catreport.wording import grammar, macros
from catreport.wording.sentences import BUILT_IN, Wording, styled
from catreport.wording.text import Run, legible


def overriding(folder, topic, text):
    (folder / "sentences").mkdir()
    (folder / "sentences" / f"{topic}.j2").write_text(text, encoding="utf-8")
    return Wording(folder)


def test_tags_become_runs_and_escaped_text_does_not():
    assert styled('<i>R</i><sup>2</sup> &lt;i&gt;\n  , see <ref to="a&amp;b"/>') == (
        Run("R", italic=True),
        Run("2", superscript=True),
        Run(" <i>, see "),
        Run("", target="a&b"),
    )


def test_legible_text_keeps_powers():
    assert legible(styled("x<sup>−2</sup> x<sup>0.5</sup> log<sub>2</sub>")) == "x⁻² x^0.5 log₂"


def test_one_macro_is_replaced_for_all_its_callers_and_the_rest_stay(tmp_path):
    wording = overriding(tmp_path, "apa", "{% macro p(value, alpha) %}<i>P</i> is {{ value|p_value }}{% endmacro %}")
    text = report_of("insect_sprays", "count ~ spray", wording=wording).text
    assert "Mean count differed by spray, F(5, 66) = 34.70, P is < .001" in text
    assert "p < .001" not in text


def test_warming_up_leaves_nothing_to_compile(monkeypatch):
    wording = Wording()
    assert sum(1 for _ in wording.warm_up()) == len(list(BUILT_IN.glob("sentences/*.j2")))
    monkeypatch.setattr(macros, "_built_in", None)
    assert legible(wording.say("apa.p", value=0.021, alpha=0.05)) == "p = .021"


@pytest.fixture
def word(tmp_path, monkeypatch):
    """Writes a built-in template of one word, and says it as a new process would."""
    monkeypatch.setenv("CATREPORT_CACHE", str(tmp_path / "cache"))

    def said(word):
        file = tmp_path / "topic.j2"
        file.write_text(f"{{% macro word() %}}{word}{{% endmacro %}}")
        os.utime(file, (0, 0))
        return macros.Topic(Wording().environment, file).word()

    return said


def test_a_built_in_template_is_compiled_once_into_the_users_cache(word, tmp_path, monkeypatch):
    assert word("one") == "one"
    monkeypatch.setattr(macros, "_compile", None)
    assert word("one") == "one"
    assert {path.name for path in tmp_path.iterdir()} == {"cache", "topic.j2"}


def test_an_edit_of_a_built_in_template_is_never_hidden_by_its_bytecode(word):
    assert [word(each) for each in ("one", "one", "two")] == ["one", "one", "two"]


@pytest.mark.parametrize("length", [0, 20, 40, 200])
def test_bytecode_that_is_cut_short_is_made_again(word, tmp_path, length):
    word("one")
    (entry,) = tmp_path.glob("cache/templates/*")
    entry.write_bytes(entry.read_bytes()[:length])
    assert word("one") == "one" and entry.stat().st_size > length


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_bytecode_that_others_could_have_written_is_not_run(word, tmp_path):
    word("one")
    (entry,) = tmp_path.glob("cache/templates/*")
    entry.write_bytes(entry.read_bytes().replace(b"\x03one", b"\x03two"))
    assert word("one") == "two"
    entry.parent.chmod(0o777)
    assert word("one") == "one"


def test_a_cache_that_cannot_be_made_costs_only_time(word, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    assert word("one") == "one"


def test_a_table_that_an_own_sentence_does_not_mention_is_still_mentioned(tmp_path):
    own = "{% macro exhibits(v, tables, figures) %}{{ mine() }}{% endmacro %}{% macro mine() %}Mine.{% endmacro %}"
    report = report_of("insect_sprays", "count ~ spray", wording=overriding(tmp_path, "results", own))
    assert "Mine." in report.paragraphs
    assert re.search(r"See Tables? 1", report.under("Results"))
    mentioned = {run.target for block in report.of(Paragraph) for run in block.text}
    assert {"main.table.means", "main.table.coefficients"} <= mentioned


def test_a_copy_of_our_templates_changes_nothing(tmp_path):
    shutil.copytree(BUILT_IN / "sentences", tmp_path / "sentences")
    model = "breaks ~ wool * tension"
    assert report_of("warpbreaks", model, wording=Wording(tmp_path)).text == report_of("warpbreaks", model).text


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("{% if %}", "is broken"),
        ("{{ nothing }}", "'nothing' is undefined"),
        ("{{ v.model.n|nofilter }}", "nofilter"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ v.level() }}", "is broken"),
        ("{{ opening(v, called, formula, sized) }}", "recursion"),
        ("{{ v.__class__ }}", "sandbox"),
        ("{{ v.wording.overrides }}", "sandbox"),
        ("{{ v.model.clear() }}", "sandbox"),
    ],
)
def test_a_broken_sentence_is_refused_with_its_file_and_line(tmp_path, body, complaint):
    text = "{# Mine. #}\n{% macro opening(v, called, formula, sized) %}\n" + body + "\n{% endmacro %}\n"
    with pytest.raises(InputError, match=rf"results\.j2, line 3: .*{complaint}"):
        report_of("insect_sprays", "count ~ spray", wording=overriding(tmp_path, "results", text))


@pytest.mark.parametrize(
    ("topic", "text", "complaint"),
    [
        ("results", "\n{% macro openning(v) %}{% endmacro %}", r"line 2: .*Did you mean 'opening'"),
        (
            "results",
            "{% macro opening() %}{% endmacro %}",
            r"line 1: 'opening' must take the parameters \(v, called, formula, sized\)",
        ),
        ("results", "The model was fitted.", "line 1: this text is in no macro"),
        ("result", "", "Did you mean 'results'"),
    ],
)
def test_an_override_that_would_do_nothing_is_refused(tmp_path, topic, text, complaint):
    with pytest.raises(InputError, match=complaint):
        overriding(tmp_path, topic, text)


@pytest.mark.parametrize(
    ("label", "levels", "style"),
    [
        ("wool", ["A", "B"], "code"),
        ("diet", ["1", "2", "3"], "code"),
        ("age", ["<25", "25-29", ">35"], "code"),
        ("tension", ["low", "medium", "high"], "degree"),
        ("sex", ["female", "male"], "group"),
        ("dose", ["0.5 mg", "1 mg"], "amount"),
        ("smoker", ["no", "yes"], "value"),
        ("cylinders", ["4", "6", "8"], "value"),
    ],
)
def test_how_levels_are_named(label, levels, style):
    assert grammar.level_style(label, levels) == style


@pytest.mark.parametrize(
    "pair",
    [
        *("pregnancies/pregnancy", "copies per ml/copy per ml", "kilocalories/kilocalorie", "species/species"),
        *("glasses/glass", "boxes/box", "hot flushes/hot flush", "matches/match", "coaches/coach", "viruses/virus"),
        *("headaches/headache", "doses/dose", "shoes/shoe", "mosquitoes/mosquito", "women/woman", "calves/calf"),
    ],
)
def test_a_unit_after_per_is_spelt_as_the_dictionary_has_it(pair):
    several, one = pair.split("/")
    assert grammar.singular(several) == one


def test_guesses_about_words():
    assert [grammar.is_plural(x) for x in ("charges", "number of breaks", "stress", "status")] == [True, *[False] * 3]
    assert [grammar.singular(x) for x in ("years", "inches", "mmHg", "ms")] == ["year", "inch", "mmHg", "ms"]
    assert [grammar.plural(x) for x in ("spray", "sex", "therapy", "TRT")] == ["sprays", None, None, None]
    assert [grammar.capitalized(x) for x in ("body weight", "pH", "ln(x)")] == ["Body weight", "pH", "ln(x)"]
