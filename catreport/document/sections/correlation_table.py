"""The table of means, standard deviations and correlations."""

from markupsafe import Markup

from catreport.document.blocks import Column, Row, Table
from catreport.document.sections.described_cells import printed
from catreport.results.described import Correlations
from catreport.wording import numbers
from catreport.wording.sentences import Wording
from catreport.wording.text import Run


def correlations_table(key: str, table: Correlations, p: str, scope: Markup, wording: Wording) -> Table:
    """`p` is how the config asks for the tests to be shown."""
    variables, pairs = table["variables"], table["pairs"]
    shown = p if table["test"] else "none"
    has_alphas = any(each["reliability"] is not None for each in variables)
    sizes = sorted({pair["n"] for pair in pairs})
    heads = ["mean", "sd"] if all(each["total"]["n"] == table["n"] for each in variables) else ["n", "mean", "sd"]
    # The last column would hold only the diagonal's dash.
    width = len(variables) - (shown != "exact" and variables[-1]["reliability"] is None)
    columns = [
        Column(wording.say("tables.head", name="variable", alpha=table["alpha"]), "left"),
        *(Column(wording.say("tables.head", name=head, alpha=table["alpha"])) for head in heads),
        *(Column((Run(str(number)),)) for number in range(1, width + 1)),
    ]
    rows = []
    for number, (variable, line) in enumerate(zip(variables, _matrix(table, shown, wording.decimals), strict=True), 1):
        pieces = printed(variable, variable["total"], wording.decimals)
        texts = [*(pieces[head] for head in heads), *line[:width]]
        stub = wording.say("described.correlated", number=number, x=variable)
        rows.append(Row((stub, *((Run(text),) if text else () for text in texts))))
    note = wording.say(
        "described.correlations_note",
        table=table,
        scope=scope,
        sizes=sizes,
        pairwise="n" in heads,
        alphas=has_alphas,
        shown=shown,
        wanted=p != "none",
        dashes=any(pair["r"] is None for pair in pairs),
        untested=any(pair["r"] is not None and pair["p"] is None for pair in pairs),
    )
    notes = [note, *([wording.say("tables.stars")] if shown == "stars" else [])]
    return Table(key, wording.say("described.correlations_title", table=table), tuple(columns), (*rows,), (*notes,))


def _matrix(table: Correlations, shown: str, decimals: int) -> list[list[str]]:
    places = {variable["name"]: place for place, variable in enumerate(table["variables"])}
    matrix = [[""] * len(places) for _ in places]
    for place, variable in enumerate(table["variables"]):
        alpha = variable["reliability"]
        matrix[place][place] = numbers.DASH if alpha is None else f"({numbers.share(alpha, decimals)})"
    for pair in table["pairs"]:
        first, second = (places[name] for name in pair["between"])
        matrix[second][first] = numbers.share(pair["r"], decimals) + numbers.asterisks(pair["p"]) * (shown == "stars")
        matrix[first][second] = numbers.p_value(pair["p"], table["alpha"]) if shown == "exact" else ""
    return matrix
