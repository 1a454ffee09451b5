"""The tables that the config's `descriptives` and `correlations` ask for, and what they make needless."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from catreport.config.schema import Config
from catreport.document.blocks import Block, Table, Use
from catreport.document.sections.correlation_table import correlations_table
from catreport.document.sections.model_view import ModelView, paragraph
from catreport.document.sections.table_one import characteristics_table
from catreport.results.described import Correlations, Coverage, Descriptives
from catreport.results.file_format import Results
from catreport.wording.sentences import Wording


@dataclass(frozen=True)
class Told:
    """What the tables say of one sample."""

    descriptives: Sequence[Descriptives]
    correlations: Sequence[Correlations]

    def has_overall(self, column: str) -> bool:
        variables = [each for table in self.descriptives for each in table["variables"] if each["total"]]
        numbers = [each for table in self.correlations for each in table["variables"] if not each["levels"]]
        return column in [*(each["name"] for each in variables), *(each["name"] for each in numbers)]

    def has_by_group(self, column: str, factor: str) -> bool:
        tables = [table for table in self.descriptives if list(table["by"]) == [factor]]
        return any(each["name"] == column for table in tables for each in table["variables"])

    def has_correlations(self, columns: Collection[str]) -> bool:
        tables = [table for table in self.correlations if table["method"] == "pearson"]
        return any({*columns} <= {each["name"] for each in table["variables"]} for table in tables)


class DescribedTables:
    """`called` has each model's name in a sentence, which is empty where there is one model."""

    def __init__(self, results: Results, config: Config, called: Mapping[str, Markup], wording: Wording) -> None:
        self.descriptives, self.correlations = results.get("descriptives", {}), results.get("correlations", {})
        self.all: list[Coverage] = [*self.descriptives.values(), *self.correlations.values()]
        self.results, self.config, self.called, self.wording = results, config, called, wording

    def about(self, alike: Sequence[ModelView]) -> Told:
        """Of the rows of these models, which share theirs."""
        model = alike[0].model

        def is_theirs(table: Coverage) -> bool:
            is_within = table["model"] is None or table["model"] in [view.name for view in alike]
            is_whole = is_within and not table["subset"] and table["n"] == model["n"] and not table["per_person"]
            return is_whole and table["dataset"] == model["dataset"] and not model.get("imputation")

        return Told([*filter(is_theirs, self.descriptives.values())], [*filter(is_theirs, self.correlations.values())])

    def blocks(self) -> list[Block]:
        wording, said, tables = self.wording, [], list[Table]()
        scopes: list[Markup] = []

        def mention(macro: str, key: str, table: Coverage, scope: Markup) -> None:
            whom = wording.phrase("described.same_scope", table=table) if scopes[-1:] == [scope] else scope
            said.append(wording.phrase(macro, key=key, table=table, scope=whom))
            scopes.append(scope)

        for name, table in self.descriptives.items():
            key, scope = f"{name}.table", self._scope(table)
            mention("described.characteristics", key, table, scope)
            tables.append(characteristics_table(key, table, scope, wording))
        for name, matrix in self.correlations.items():
            key, scope = f"{name}.table", self._scope(matrix)
            mention("described.correlations", key, matrix, scope)
            tables.append(correlations_table(key, matrix, self.config.correlations[name].p, scope, wording))
        uses = [frozenset([Use(each["model"], "model")] if each["model"] else []) for each in self.all]
        blocks = [*paragraph(*said), *(replace(table, uses=own) for table, own in zip(tables, uses, strict=True))]
        for name in (name for _, name in self.config.tables if name in self.results["failed"]):
            reason = self.results["failed"][name]
            blocks += paragraph(wording.phrase("described.failure", name=name, reason=reason), style="caution")
        return blocks

    def _scope(self, table: Coverage) -> Markup:
        called, named = self.called.get(table["model"] or "", Markup()), len(self.config.datasets_in_use) > 1
        return self.wording.phrase("described.scope", table=table, called=called, named=named)
