"""The limits of a mixed model, in size and in what can be computed reliably."""

from catreport.fit.multilevel.groupings import TooLarge

VARIANCE_PARAMETERS = 200
CROSSED_EFFECTS = 5_000  # that remain entangled once all that are nested or sparsely crossed are set aside
SCATTERED_PRODUCTS = 40_000_000  # past this, effects are left entangled
NUMBERS_HELD = 150_000_000  # in one array, so 1.2 GB

VARIANCE_RATIO = 1e11  # a group variance over the error variance of a group's mean; four digits are then left
LINK_SD = 30.0
LAPLACE_SD = 10.0  # in logits; past it, Laplace's estimates can be many standard errors off
SEPARATING_SD = 5.0  # in logits, where the fitted values also tell every success from every failure


def require(size: int, limit: int, what: str, advice: str) -> None:
    if size > limit:
        raise TooLarge(f"The model has {size:,} {what}, and the limit is {limit:,}. {advice}")


def require_memory(numbers: int, advice: str) -> None:
    require(numbers, NUMBERS_HELD, "numbers to hold at once", advice)
