"""What a section needs in order to write about one model or comparison."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from markupsafe import Markup

from catreport.config.schema import Config
from catreport.document.blocks import Block, Figure, Heading, Paragraph, Table
from catreport.results.model import ModelResults
from catreport.wording.sentences import Wording, styled
from catreport.wording.text import Run
from catreport.wording.vocabulary import Vocabulary

Exhibits = Sequence[Table | Figure]


def grouped[Item, Key: Hashable](items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def keys(exhibits: Exhibits) -> list[str]:
    return [exhibit.key for exhibit in exhibits]


def paragraph(*sentences: str, style: Literal["body", "flush", "caution", "equation"] = "body") -> list[Block]:
    """Sentences that templates said, as one paragraph, or as none if they said nothing."""
    text = styled(str(Markup(" ").join(sentences)))
    return [Paragraph(text, style)] if text else []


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
    """One model. `number` is its place in the config, or None where it is the report's only model."""

    def __init__(
        self,
        name: str,
        number: int | None,
        model: ModelResults,
        figures: Mapping[str, Figure],
        wording: Wording,
        config: Config,
    ) -> None:
        spec, self.in_paper = config.report, config.manuscript is not None
        self.name, self.number, self.model, self.wording, self.spec = name, number, model, wording, spec
        self.vocabulary = Vocabulary(wording, model)
        self.sections = spec.shown(name, "sections")
        self.table_kinds, self.figure_kinds = spec.shown(name, "tables"), spec.shown(name, "figures")
        self._figures = figures

    @cached_property
    def called(self) -> Markup:
        return model_names(self.wording, [self.number]) if self.number else Markup()

    @cached_property
    def sample(self) -> str:
        """Equal for models of the same rows."""
        return repr((self.model["dataset"], self.model["flow"]))

    @cached_property
    def fit(self) -> str:
        """Equal for models that differ at most in the coding and scale of predictors, and in what is asked of them."""
        model, method = self.model, self.model["method"]
        terms = sorted(sorted(self.vocabulary.parts(test["term"])) for test in model["terms"])
        errors = method["family"], method["se"], method["cluster"], method["correction"]
        # Centring or dropping the intercept changes the fit of some formulas, and then the likelihood shows it.
        measure = model["fit"].get("loglik", model["fit"].get("deviance"))
        goodness = self.name if measure is None else f"{measure:.9g}"
        return repr((self.sample, terms, model["offsets"], model["outcome"], self.vocabulary.outcome, errors, goodness))

    def say(self, name: str, /, **values: Any) -> Markup:
        return self.wording.phrase(name, v=self.vocabulary, **values)

    @property
    def opening(self) -> Markup:
        return self.say("results.opening", formula=not self.in_paper)

    def citing(self, sentences: Sequence[Markup], exhibits: Exhibits) -> list[Markup]:
        """The sentences, the first of which comes to end in a mention of the tables and figures."""
        first, *rest = [sentence for sentence in sentences if sentence] or [Markup()]
        tables, figures = ([each.key for each in exhibits if isinstance(each, kind)] for kind in (Table, Figure))
        return [self.wording.phrase("results.citing", sentence=first, tables=tables, figures=figures), *rest]

    def controlled(self, what: str, terms: Iterable[str], several: bool) -> Markup:
        """The sentence that says which predictors a result about these terms holds fixed, if it holds any."""
        return self.say("results.controlled", what=what, several=several, others=self.vocabulary.controls(terms))

    def significant(self, row: Mapping[str, Any]) -> bool:
        return row["p"] is not None and row["p"] < self.vocabulary.alpha

    def key(self, kind: str, term: str = "") -> str:
        return f"{self.name}.table.{kind}{'.' if term else ''}{term}"

    def offered(self, kind: str) -> list[str]:
        """The model's figures of one kind that the config asks for."""
        return [key for key in self._figures if key.partition(".")[0] == kind and kind in self.figure_kinds]

    def figures(self, *names: str, owners: Markup | None = None) -> list[Figure]:
        """Those of the named figures that exist and are asked for. `owners` are the models that they speak for."""
        found = [self._figures[name] for name in names if name in self.offered(name.partition(".")[0])]
        owners = self.called if owners is None else owners
        suffix = (Run(" "), *self.wording.say("tables.of_models", models=owners)) if owners else ()
        return [replace(figure, title=figure.title + suffix) for figure in found]

    def ordered(self, kinds: Iterable[str]) -> list[str]:
        """Kinds of table in the config's order, those that it leaves out keeping their places."""
        kinds = list(kinds)
        chosen = iter(kind for kind in self.table_kinds if kind in kinds)
        return [next(chosen) if kind in self.table_kinds else kind for kind in kinds]

    def in_order(self, passages: Mapping[str, list[Block]]) -> list[Block]:
        return [block for kind in self.ordered(passages) for block in passages[kind]]


def owners_of(views: Sequence[ModelView]) -> Markup:
    """The models' names, or nothing where the report has but one."""
    numbers = [view.number for view in views if view.number]
    return model_names(views[0].wording, numbers) if numbers else Markup()
