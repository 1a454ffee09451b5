"""What a section needs in order to write about one model or comparison."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from json import dumps
from typing import Any, Literal, get_args

from markupsafe import Markup

from catreport.claims.judging import Judge
from catreport.claims.kinds import Claim, Importance
from catreport.claims.stories import stories_of
from catreport.claims.story import Story
from catreport.config.report_spec import FigureKind, SectionName, TableKind
from catreport.config.schema import Config
from catreport.document.blocks import Block, Figure, Heading, Paragraph, Table, Use
from catreport.results.flow import of_rows
from catreport.results.model import ModelResults
from catreport.results.tables import Row, grouped, key_of
from catreport.wording.sentences import Wording, styled
from catreport.wording.text import Run
from catreport.wording.vocabulary import Vocabulary

Exhibits = Sequence[Table | Figure]
Style = Literal["body", "flush", "caution", "equation"]


def keys(exhibits: Exhibits) -> list[str]:
    return [exhibit.key for exhibit in exhibits]


def paragraph(*sentences: str, style: Style = "body", uses: Iterable[Use] = ()) -> list[Block]:
    """Sentences that templates said, as one paragraph, or as none if they said nothing."""
    text = styled(str(Markup(" ").join(sentences)))
    return [Paragraph(text, style, frozenset(uses))] if text else []


def headed(title: Markup, level: int, blocks: Sequence[Block]) -> list[Block]:
    return [Heading(styled(str(title)), level), *blocks] if blocks else []


def model_names(wording: Wording, numbers: Iterable[int]) -> Markup:
    """Such as "Model 2" or "Models 1–3 and 5"."""
    ordered = sorted(set(numbers))
    runs: list[tuple[int, int]] = []
    for run in grouped(enumerate(ordered), lambda item: item[1] - item[0]).values():
        runs += [(run[0][1], run[-1][1])] if len(run) > 2 else [(number, number) for _, number in run]
    return wording.phrase("names.models", runs=runs, several=len(ordered) > 1)


class ModelView:
    """One model. `number` is its place in the config, or None where it is the report's only model.

    `mentioned` has the keys of the tables and figures that the manuscript or the titles name.
    """

    def __init__(
        self,
        name: str,
        number: int | None,
        model: ModelResults,
        figures: Mapping[str, Figure],
        wording: Wording,
        config: Config,
        mentioned: Collection[str] = (),
    ) -> None:
        self.name, self.number, self.model, self.wording, self.spec = name, number, model, wording, config.report
        self._subset = config.models[name].subset if name in config.models else None
        self.in_paper = config.manuscript is not None
        self.only_quoted = config.manuscript is not None and not config.manuscript.has_findings
        self.vocabulary, self.judge = Vocabulary(wording, model), Judge(model)
        self.mentioned = frozenset(key for key in mentioned if key.startswith(f"{name}."))
        sections, self._tables, self._figure_kinds = (
            self.spec.listed(name, what) for what in ("sections", "tables", "figures")
        )
        # A section that is asked for by name is given whole.
        self.thorough = sections is not None
        self.sections: tuple[str, ...] = get_args(SectionName) if sections is None else sections
        self.is_summarized = "summary" in self.sections and not (
            config.manuscript and config.manuscript.unplaced("summary")
        )
        self.table_kinds = self._asked(self._tables, get_args(TableKind))
        # So is an appendix that a manuscript places.
        self.in_appendix = self.thorough or bool(config.manuscript and not config.manuscript.unplaced("appendix"))
        if self.in_appendix and self._tables is None:
            self.table_kinds = tuple(dict.fromkeys([*self.table_kinds, "coding", "meanings", "lines"]))
        self.figure_kinds = self._asked(self._figure_kinds, get_args(FigureKind))
        self._figures = figures

    def _asked(self, listed: tuple[str, ...] | None, everything: tuple[str, ...]) -> tuple[str, ...]:
        return listed if listed is not None else everything if self.thorough else ()

    @cached_property
    def stories(self) -> list[Story]:
        return stories_of(self.judge)

    def reports(self, table: str, row: Row) -> bool:
        """Whether a row's verdict can be read in the text or in a table."""
        everything = self.thorough or self._tables or self.mentioned
        # The test of a main effect, where its interaction is what the text tells, is no conclusion.
        is_tabled = (table == "terms" and not self.judge.is_crossed(row["term"])) or (
            table == "coefficients" and self.has_coefficients_to_show and not self._is_idle(row["term"])
        )
        return bool(everything) or is_tabled or key_of(row) in self._told

    def _is_idle(self, term: str) -> bool:
        """An interaction that is not significant, whose single coefficients nobody reads."""
        tests = self.judge.rows_by_term("terms", term)
        return term in self.judge.interactions and not any(map(self.judge.significant, tests))

    @property
    def has_coefficients_to_show(self) -> bool:
        """Those of a repeated-measures ANOVA are a row for each cell, and a one-sample test has only its mean."""
        return not (self.model["method"].get("within") or self.model["one_sample"])

    @cached_property
    def _told(self) -> set[Hashable]:
        rows = [*rows for story in self.stories for rows in story.rows.values()]
        return {*map(key_of, rows), *(key_of(row) for claim in self.stated if (row := getattr(claim, "row", None)))}

    def states(self, row: Row) -> bool:
        """Whether a sentence of the short results is about this row."""
        return not (self.thorough or self.in_paper) and any(getattr(each, "row", None) is row for each in self.stated)

    @cached_property
    def stated(self) -> list[Claim]:
        return [claim for story in self.stories for claim in story.claims if claim.importance < Importance.DETAIL]

    @cached_property
    def called(self) -> Markup:
        return model_names(self.wording, [self.number]) if self.number else Markup()

    @cached_property
    def sample(self) -> str:
        """Equal for models of the same rows."""
        model = self.model
        typed = self._subset if "min_count" in model else None  # as `privacy` may withhold what tells two subsets apart
        facts = model["dataset"], model["n"], of_rows(model["flow"]), model.get("imputation"), repr(typed)
        return dumps(facts, sort_keys=True)  # whatever the order of the formula's variables

    @cached_property
    def fit(self) -> str:
        """Equal for models that differ at most in the coding and scale of predictors, and in what is asked of them."""
        model, method = self.model, self.model["method"]
        terms = sorted(sorted(self.judge.parts(test["term"])) for test in model["terms"])
        errors = (
            method["family"],
            method["se"],
            method["cluster"],
            method["correction"],
            method.get("df"),
            method["precision"],
        )
        tied = method["within"], method["estimation"], [(each["name"], each["terms"]) for each in model["groupings"]]
        # Centring or dropping the intercept changes the fit of some formulas, and then the likelihood shows it.
        fit: Row = model["fit"]
        measure = next((fit[key] for key in ("loglik", "deviance", "ss_resid", "sigma") if key in fit), None)
        goodness = self.name if measure is None else f"{measure:.{6 if model['random'] else 9}g}"
        return repr(
            (self.sample, terms, model["offsets"], model["outcome"], self.vocabulary.outcome, errors, tied, goodness)
        )

    def say(self, name: str, /, **values: Any) -> Markup:
        return self.wording.phrase(name, v=self.vocabulary, **values)

    def use(self, what: str, detail: str = "") -> Use:
        return Use(self.name, what, detail)

    def opening(self, among: Sequence[ModelView]) -> Markup:
        sized = any(view.sample != self.sample for view in among) or "descriptives" not in self.sections
        return self.say("results.opening", called=self.called, formula=not self.in_paper and self.thorough, sized=sized)

    def key(self, kind: str, term: str = "") -> str:
        return f"{self.name}.table.{kind}{'.' if term else ''}{term}"

    def asks_for(self, kind: str, term: str = "") -> bool:
        """Whether the config or the manuscript names this table or, without a term, any of its kind."""
        key = self.key(kind, term)
        return kind in self.table_kinds or key in self.mentioned

    def asks_for_any(self, kind: str) -> bool:
        return self.asks_for(kind) or any(key.startswith(f"{self.key(kind)}.") for key in self.mentioned)

    def may_choose(self, what: Literal["tables", "figures"]) -> bool:
        return (self._tables if what == "tables" else self._figure_kinds) is None

    def offered(self, kind: str) -> list[str]:
        return [key for key in self._figures if key.partition(".")[0] == kind]

    def figures(self, *names: str, chosen: Collection[str] = (), owners: Markup | None = None) -> list[Figure]:
        """Those of the named figures that exist, and are asked for or `chosen`. They speak for the `owners`."""

        def is_shown(name: str) -> bool:
            asked = name.partition(".")[0] in self.figure_kinds or f"{self.name}.{name}" in self.mentioned
            return name in self._figures and (asked or (name in chosen and self.may_choose("figures")))

        owners = self.called if owners is None else owners
        suffix = (Run(" "), *self.wording.say("tables.of_models", models=owners)) if owners else ()
        found = [(name, self._figures[name]) for name in names if is_shown(name)]
        return [replace(figure, title=figure.title + suffix, uses=self._uses_of(name)) for name, figure in found]

    def _uses_of(self, figure: str) -> frozenset[Use]:
        kind, _, term = figure.partition(".")
        adjusted = kind == "pairs" and any(row["family_size"] > 1 for row in self.judge.rows_by_term("pairwise", term))
        return frozenset([self.use(kind, self.model["method"]["adjust"] if adjusted else "")])

    def ordered(self, kinds: Iterable[str]) -> list[str]:
        """Kinds of table in the config's order, those that it leaves out keeping their places."""
        kinds, listed = list(kinds), self._tables or ()
        chosen = iter(kind for kind in listed if kind in kinds)
        return [next(chosen) if kind in listed else kind for kind in kinds]

    def in_order[Item](self, passages: Mapping[str, list[Item]]) -> list[Item]:
        return [block for kind in self.ordered(passages) for block in passages[kind]]


def owners_of(views: Sequence[ModelView]) -> Markup:
    """The models' names, or nothing where the report has but one."""
    numbers = [view.number for view in views if view.number]
    return model_names(views[0].wording, numbers) if numbers else Markup()
