"""Papers about the warp breaks, the cars and the births, assembled from results that are worked out once."""

from functools import cache

from document.figures.gallery import BIRTHS, CARS, HOUSING, WORDING, analysed

from catreport.config.load import load_config
from catreport.document.assemble import assemble
from catreport.document.blocks import Figure, Heading, Paragraph, Table
from catreport.wording.text import plain

TENSION = {"tension": {"levels": {"L": "low", "M": "medium", "H": "high"}}}
VERSIONS = dict.fromkeys(["python", "catreport", "statsmodels", "scipy", "numpy", "pandas"], "9.8.7")
FULL = {"detail": "full"}
MODELS = {
    "warp": lambda: analysed("warpbreaks.csv", "breaks ~ wool * tension", TENSION),
    "holm": lambda: analysed(
        "warpbreaks.csv",
        "breaks ~ tension",
        TENSION,
        adjust="holm",
        se="HC3",
        contrasts={"low_vs_*rest*": {"tension": {"low": "1", "medium": "-1/2", "high": "-1/2"}}},
    ),
    "cats": lambda: analysed("cats.csv", "Hwt ~ Sex * Bwt", predict=[{"Sex": "F", "Bwt": "2.5"}]),
    "cars.v2": lambda: analysed("cars.csv", "mpg ~ cyl * gear + wt + hp", CARS),
    "births": lambda: analysed("birth_weight.csv", "low ~ race", BIRTHS, family="binomial", adjust="none"),
    "trial": lambda: analysed(
        "birth_weight.csv",
        "low ~ smoke + race + lwt",
        {name: {"type": "categorical"} for name in ("smoke", "race")},
        family="binomial",
        risks=True,
    ),
    "moderation": lambda: analysed("cars.csv", "mpg ~ wt * hp", probe={"hp": [100, 250]}),
    "single": lambda: analysed("cars.csv", "mpg ~ 1", test_value=18),
    "homes": lambda: analysed("housing.csv", "Sat ~ Infl", HOUSING, family="ordinal"),
}


@cache
def fitted(name):
    return MODELS[name]()


def document(folder, files=None, manuscript=None, models=("warp",), failed=(), title="Warp Breaks", **keys):
    for name, text in (files or {}).items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    config = {
        "datasets": {"d": {"path": "unread.csv"}},
        "models": {name: {"formula": "y ~ x"} for name in (*models, *failed)},
        **({} if manuscript is None else {"manuscript": manuscript}),
    }
    results = {
        "format": 1,
        "title": title,
        "group": keys.pop("group", {}),
        "models": {name: fitted(name)[0] for name in models},
        "comparisons": {},
        "failed": dict.fromkeys(failed, "It has no rows."),
        "provenance": {"config_sha256": "c0", "data_sha256": {"d": "da"}, "versions": VERSIONS, "date": None},
    }
    plots = {name: fitted(name)[1] for name in models}
    return assemble(results, plots, load_config(config | keys).config, WORDING, folder)


def written(folder, text, **keys):
    """The blocks of a paper that holds nothing but this text, without its title."""
    manuscript = {"sections": ["text.md"], "appendices": [], "supplement": []}
    return document(folder, {"text.md": text}, manuscript, **keys).blocks[1:]


def body(blocks):
    """Without the cautions that follow a quotation, and the figures that those mention."""
    return [block for block in blocks if isinstance(block, Paragraph) and block.style != "caution"]


def headings(paper, deepest=5):
    found = [block for block in paper.blocks if isinstance(block, Heading) and block.level <= deepest]
    return [f"{'#' * block.level} {plain(block.text)}" for block in found]


def floats(paper):
    return [block for block in paper.blocks if isinstance(block, Table | Figure)]


def paragraphs(paper, *, references=False):
    found = [block for block in paper.blocks if isinstance(block, Paragraph)]
    return [plain(block.text) for block in found if (block.style == "reference") == references]
