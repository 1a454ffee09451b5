"""Expected numbers are R's: lm, glm, anova, emmeans and predict on the same data."""

import re

import pytest
from building import simulate
from document.manuscript.papers import MODELS, body, document, fitted, written
from reporting import report_of

from catreport.document.manuscript.names import OF_MODEL
from catreport.errors import InputError
from catreport.wording.text import plain

OVERTURNED = "adjusted p = .023; but with Welch’s standard errors, adjusted p = .055"


def quoted(folder, name):
    model = next(model for model in MODELS if name.startswith(model))
    return plain(written(folder, f"{{{{ {name} }}}}", models=[model])[0].text).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("warp.n", "54"),
        ("trial.events(smoke = 1)", "30/74 (40.5%)"),
        ("trial.mean(smoke = 1).estimate", ".45"),
        ("trial.events(smoke = 1).count", "30"),
        ("trial.events(smoke = 1).total", "74"),
        ("trial.events(smoke = 1).percent", "40.5%"),
        ("trial.risk_difference(smoke: 1 - 0).ci.bare", "[7.0, 35.4]"),
        ("trial.risk_difference(smoke: 0 - 1).comparison", "significantly lower than"),
        ("trial.risk_ratio(smoke: 1 - 0).verdict", "statistically significant"),
        ("warp.pair(wool: B - A, tension = low).ci.bare", "[−26.70, −5.96]"),
        ("warp.pair(wool: B - A, tension = low).d.bare", "−1.49"),
        ("warp.pair(wool: B - A, tension = low).statistic", "−3.17"),
        ("warp.pair(wool: B - A, tension = low).df", "48"),
        ("warp.term(tension).df", "2, 48"),
        ("warp.term(wool).p.bare", ".058"),
        ("warp.term(tension).p.bare", "< .001"),
        ("warp.term(tension).eta2.bare", ".26"),
        ("warp.pair(tension: low - medium).p.bare", OVERTURNED.removeprefix("adjusted p = ")),
        ("cars.v2.pair(cyl: 4 - 8, gear = 4).ci.bare", "not estimable"),
        ("warp.coefficient(wool).estimate", "−16.33"),
        ("cats.coefficient(Sex:Bwt).test", "t(140) = 2.00, p = .047"),
        ("cats.coefficient(Bwt × Sex).test", "t(140) = 2.00, p = .047"),
        (
            "trial.risk_difference(smoke: 1 - 0)",
            "covariate-adjusted risk difference = 21.2 percentage points, 95% CI [7.0, 35.4]",
        ),
        ("trial.risk_difference(smoke: 0 - 1).estimate", "−21.2"),
        ("trial.risk_difference(smoke: 0 - 1).size", "21.2 percentage points"),
        ("trial.risk_difference(smoke: 0 - 1).direction", "lower"),
        ("trial.risk_ratio(smoke: 1 - 0)", "covariate-adjusted risk ratio = 1.91, 95% CI [1.24, 2.92]"),
        ("trial.risk_ratio(smoke: 0 - 1).ci", "95% CI [0.34, 0.80]"),
        ("moderation.slope(wt, hp = 100).estimate", "−5.43"),
        ("moderation.region(wt, hp)", "below 236.48"),
        ("moderation.region(wt, hp).positive", "at no observed value"),
        ("single.one_sample", "difference = 2.09, 95% CI [−0.08, 4.26], t(31) = 1.96, p = .059, d = 0.35"),
        ("single.one_sample.comparison", "not significantly different from"),
        ("homes.n_read", "1,681"),
        ("warp.n_dropped", "0"),
        ("warp.term(wool:tension)", "F(2, 48) = 4.19, p = .021, η2p = .15"),
        ("warp.term(wool).p", "p = .058"),
        ("warp.term(tension).test", "F(2, 48) = 8.50, p < .001"),
        ("warp.term(tension).eta2", "η2p = .26"),
        ("warp.term(tension × `Wool`).p", "p = .021"),
        ("cars.v2.slope(wt).estimate", "−2.99"),
        ("warp.pair(wool: B - A, tension = low).size", "16.33"),
        ("warp.pair(tension: low - medium).p", OVERTURNED),
        ("warp.pair(tension: medium - low).p", OVERTURNED),
        ("warp.fit.r2", "R2 = .38"),
        ("warp.fit.test", "F(5, 48) = 5.83, p < .001"),
        ("warp.mean(wool = A, tension = low)", "44.56, 95% CI [37.22, 51.89]"),
        ("warp.mean(tension=low,wool=A).se", "SE = 3.65"),
        ("warp.observed(tension = low)", "M = 36.39, SD = 16.45"),
        ("warp.observed(wool = B, tension = high).n", "9"),
        ("warp.observed.mean", "28.15"),
        ("warp.observed.sd", "13.20"),
        ("warp.fit.aic", "AIC = 419.27"),
        ("warp.mean(wool = A, tension = low).size", "44.56"),
        ("warp.coefficient(Intercept)", "44.56, 95% CI [37.22, 51.89]"),
        ("cars.v2.pair(cyl: 4 - 8, gear = 4).d", "not estimable"),
        ("cars.v2.pair(cyl: 4 - 8, gear = 4).p", "not estimable"),
        ("births.pair(race: black - white).estimate", "2.33"),
        ("warp.coefficient(Intercept).estimate", "44.56"),
        (
            "warp.coefficient(wool: B - A, at low tension)",
            "b = −16.33, 95% CI [−26.70, −5.96], t(48) = −3.17, p = .003",
        ),
        (
            "warp.pair(wool: B − A, tension = low)",
            "difference = −16.33, 95% CI [−26.70, −5.96], t(48) = −3.17, p = .003, d = −1.49",
        ),
        (
            "warp.pair(wool: A - B, tension = low)",
            "difference = 16.33, 95% CI [5.96, 26.70], t(48) = 3.17, p = .003, d = 1.49",
        ),
        ("warp.pair(wool: A - B).d", "d = 0.53"),
        ("holm.contrast(low_vs_*rest*).estimate", "12.36"),
        ("cats.slope(Bwt, Sex = F).estimate", "2.64"),
        ("cats.slope_difference(Bwt, Sex: M - F).test", "t(140) = 2.00, p = .047"),
        ("cats.pair(Sex: M - F, Bwt = mean).estimate", "0.40"),
        ("cats.prediction(Sex = F, Bwt = 2.5).estimate", "9.57"),
        ("cats.prediction(Sex = F, Bwt = 2.5).pi", "95% PI [6.68, 12.46]"),
        ("cats.observed(Bwt)", "M = 2.72, SD = 0.49"),
        ("cars.v2.correlation(hp, wt)", "r = .66"),
        ("cars.v2.mean(cyl = 8, gear = 4)", "not estimable"),
        ("cars.v2.pair(cyl: 4 - 8, gear = 4).ci", "not estimable"),
        ("births.observed(race = black)", "42.3%"),
        ("births.mean(race = black).estimate", ".42"),
        ("births.pair(race: black - white)", "OR = 2.33, 95% CI [0.94, 5.77], z = 1.82, p = .068"),
        ("births.pair(race: white - black)", "OR = 0.43, 95% CI [0.17, 1.07], z = −1.82, p = .068"),
        ("births.term(race)", "χ2(2) = 5.01, p = .082"),
        ("warp.pair(wool: A - B, tension = low).direction", "higher"),
        ("warp.pair(wool: B - A, tension = low).direction", "lower"),
        ("warp.pair(wool: B - A).direction(rose, fell)", "fell"),
        ("warp.coefficient(wool: B - A, at low tension).direction('more', 'fewer')", "fewer"),
        ("births.pair(race: black - white).direction", "higher"),
        ("births.pair(race: white - black).direction", "lower"),
        ("cars.v2.slope(wt).direction", "lower"),
        ("cars.v2.correlation(hp, wt).direction", "positive"),
        ("cars.v2.pair(cyl: 4 - 8, gear = 4).direction", "[not estimable]"),
        ("cars.v2.pair(cyl: 4 - 8, gear = 4).verdict", "[not estimable]"),
        ("warp.term(tension).verdict", "statistically significant"),
        ("warp.term(wool).verdict", "not statistically significant"),
        ("warp.term(wool).verdict(differed, didn't <b>)", "didn’t <b>"),
        ("warp.pair(wool: A - B, tension = low).comparison", "significantly higher than"),
        ("warp.pair(wool: B - A, tension = low).comparison", "significantly lower than"),
        ("warp.pair(wool: B - A, tension = high).comparison", "not significantly different from"),
        ("warp.pair(wool: B - A, tension = low).comparison(above, below, near)", "below"),
        (
            "warp.pair(tension: low - medium).verdict",
            "statistically significant (but with Welch’s standard errors, adjusted p = .055)",
        ),
    ],
)
def test_a_result_in_apa_form(tmp_path, name, expected):
    assert quoted(tmp_path, name) == expected


@pytest.mark.parametrize("model", MODELS)
def test_every_name_that_is_offered_can_be_quoted(tmp_path, model):
    names = [f"{model}.{kind}({which})" for kind, rows in OF_MODEL.items() for which, _ in rows(fitted(model)[0])]
    said = body(written(tmp_path, "\n\n".join(f"{{{{ {name} }}}}" for name in names), models=[model]))
    assert len(said) == len(names) > (5 if model == "single" else 10)
    for name, paragraph in zip(names, said, strict=True):
        text = plain(paragraph.text)
        assert (
            "not estimable" in text or "observed value" in text or (any(map(str.isdigit, text)) and "—" not in text)
        ), (name, text)


def test_symbols_keep_their_style_within_the_authors_own(tmp_path):
    plain_p, emphasised = body(written(tmp_path, "{{warp.term(wool).p}}\n\n***{{ warp.term(wool).p }}***"))
    assert [(run.italic, run.bold) for run in plain_p.text] == [(True, False), (False, False)]
    assert [(run.italic, run.bold) for run in emphasised.text] == [(False, True), (True, True)]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wrap.n", "Did you mean 'warp'?"),
        ("warp", "as in warp.n"),
        ("warp.coef(wool)", "'coefficient'"),
        ("warp.term(tension:wol)", "'wool:tension'"),
        ("warp.term", "'wool', 'tension', 'wool:tension'"),
        ("warp.term(wool", "Write warp.term(WHICH)"),
        ("warp.n(wool)", "without brackets"),
        ("warp.mean(tension = Low)", "Did you mean 'tension = low'?"),
        ("warp.coefficient(tension)", "several coefficients. The choices are 'tension: medium − low, "),
        ("warp.coefficient(tension:wool)", "several coefficients. The choices are 'wool (B − A) × "),
        ("warp.pair(wool: A - C)", "no such pair. The choices"),
        ("warp.pair(tension: low - hihg)", "Did you mean 'tension: low - high'?"),
        ("warp.term(wool).beta", "no suffix 'beta'. The choices"),
        ("warp.table.pairs.wool", "no such table or figure. The choices"),
        ("warp.kind", "'n_groups', 'table', 'figure'."),
        ("warp.fit.bare", ".bare follows a suffix"),
        ("warp.mean(wool = A).p", "no suffix 'p'. The choices are 'estimate', 'size', 'se', 'ci'."),
        ("births.pair(race: black - white).se", "no suffix 'se'"),
        ("warp.term(wool).direction", "no suffix 'direction'"),
        ("warp.coefficient(Intercept).comparison", "no suffix 'comparison'"),
        ("warp.pair(wool: A - B).direction(up)", "Give 2 wordings, as in .direction(longer, shorter)"),
        ("warp.slope(wool)", "none to choose from"),
        ("warp.table.mean", "Did you mean 'warp.table.means'?"),
        ("warp.figure.diagnostic", "Did you mean 'warp.figure.diagnostics'?"),
        ("warp.__class__.__mro__", "no kind of result"),
        ("7 * 7", "starts with a model"),
        ("", "starts with a model"),
    ],
)
def test_a_name_that_does_not_exist_is_an_error_with_its_line(tmp_path, name, words):
    text = f"# Title\n\nFirst {{{{ warp.n\n}}}} and\nthen {{{{ {name} }}}}."
    with pytest.raises(InputError) as refused:
        written(tmp_path, text, models=["warp", "births"])
    (problem,) = refused.value.problems
    assert problem.message.startswith(f"{tmp_path / 'text.md'}, line 5: ")
    assert words in problem.message


def test_the_abstract_quotes_results_but_mentions_no_table(tmp_path):
    paper = document(tmp_path, {"a.md": "# Abstract\n\nOf {{ warp.n }} looms."}, {"abstract": "a.md"})
    assert [plain(text) for text in paper.front.abstract] == ["Of 54\xa0looms."]
    with pytest.raises(InputError, match=r"a\.md, line 1: .* stand alone"):
        document(tmp_path, {"a.md": "See {{ warp.table.means }}."}, {"abstract": "a.md"})


def test_a_failed_model_is_marked_where_it_is_quoted(tmp_path):
    (paragraph,) = written(tmp_path, "{{ lost.fit }} {{ lost.table.means }}", failed=["lost"])
    assert plain(paragraph.text).count("[not available: lost failed]") == 2


def test_no_difference_has_no_direction(study):
    study.write(simulate({"b": 10.1, "c": 10.1, "d": 20}))
    (study.folder / "text.md").write_text("It {{ plain.pair(arm: c - b).direction(rose, fell) }}.")
    study.configure(manuscript={"sections": ["text.md"]})
    study.run()
    assert "It neither rose nor fell." in study.text()


def test_a_rebuild_updates_the_text(study):
    text = "Rise {{ plain.pair(arm: c - b).estimate }}; {{ both.n }} rows; {{ both.adjusted.n }} too; "
    (study.folder / "text.md").write_text(
        text + "{{ both.step(adjusted - plain) }}; so {{ both.step(adjusted - plain).delta_r2 }}"
    )
    study.configure(manuscript={"sections": ["text.md"]}, comparisons={"both": {"models": ["plain", "adjusted"]}})
    study.run()
    assert "Rise 2.00; 36 rows; 36 too; Δ" in study.text()
    assert ";</span> so Δ" in study.text()
    study.write(simulate({"b": 10, "c": 17, "d": 20}))
    study.run()
    assert "Rise 7.00;" in study.text()
    (study.folder / "text.md").write_text("{{ plain.pair(arm: c - a) }}")
    assert "text.md, line 1" in study.run(code=2).err
    assert "Rise 7.00;" in study.text()


def test_a_term_that_changes_its_meaning_stops_a_rebuild_and_a_label_needs_no_mean(study):
    def configure(**keys):
        model = {"formula": "score ~ arm * age", "scale": {"age": "center"}, **keys}
        study.configure(models={"plain": model}, manuscript={"sections": ["text.md"]})

    study.write(simulate({"b": 10, "c": 17}))
    text = study.folder / "text.md"
    text.write_text("{{ plain.coefficient(arm:age).estimate }} is {{ plain.coefficient(arm:age).direction }}.")
    configure()
    study.run()
    study.write(simulate({"b": 10, "c": 12}))
    study.run()
    configure(coding={"arm": "sum"})
    said = "the meaning of plain.coefficient(arm:age) was 'arm: − 1 × b + 1 × c; per unit of age', and is now 'arm: 0.5"
    assert said in study.run(code=2).err
    text.write_text(
        "By {{ plain.coefficient(arm: c - b, with age at its mean).estimate }}, {{ plain.coefficient(arm).estimate }}."
    )
    configure()
    study.run()
    assert re.search(r"By (\d\.\d\d), \1\.", study.text())


def test_weighted_events_have_no_count_and_a_crude_risk_is_not_called_adjusted(tmp_path):
    def said(name, **keys):
        (tmp_path / "text.md").write_text(f"{{{{ main.{name} }}}}")
        model = {"formula": "low ~ smoke", "family": "binomial", "risks": True}
        variables, paper = {"smoke": {"type": "categorical"}}, {"sections": ["text.md"]}
        return report_of("birth_weight", model, variables, folder=tmp_path, manuscript=paper, **keys).paragraphs[0]

    assert said("risk_ratio(smoke: 1 - 0)").startswith("risk ratio = 1.61")  # (30/74) / (29/115)
    with pytest.raises(InputError, match="events have no count"):
        said("events.count", dataset={"survey": {"weights": "age"}})
