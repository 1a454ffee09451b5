"""Holds a build back when a result has turned round under a sentence of the authors' that is as it was."""

from catreport.document.manuscript.sources import Manuscript
from catreport.document.manuscript.standings import Standing, standings_of
from catreport.publish import digests
from catreport.publish.archive import last_results
from catreport.publish.failures import ResultReversed
from catreport.publish.folder_record import Standings
from catreport.publish.publication import Publication
from catreport.results.file_format import Results

ADVICE = (
    "The report was not published, as the words around these results may now be wrong. Edit each sentence. "
    "Or, if they are all still true, run once with --accept-reversals (in Python, accept_reversals=True)."
)


def check_reversals(
    manuscript: Manuscript, results: Results, publication: Publication, prefix: str, accepted: bool
) -> tuple[Standings, list[str]]:
    """What to record of this build, and a warning for each reversal that the user has accepted."""
    last, now = _last_standings(manuscript, publication, prefix), standings_of(manuscript, results)
    turned = {
        f"{each.place}: {each.subject} was {was}, and is now {each.state}.": each
        for words, standings in now.items()
        for each in standings
        if (was := last.get(_hash(words), {}).get(each.subject, each.state)) != each.state
    }
    if turned and not accepted:
        cured = (
            f"{news} To let the words follow, quote {each.cure} in this sentence." for news, each in turned.items()
        )
        raise ResultReversed(*cured, ADVICE)
    # A model that has failed has no standings now, and is held to its last ones when it returns.
    record = {key: last.get(key, {}) | stood for key, stood in _as_record(now).items()}
    return {key: stood for key, stood in record.items() if stood}, list(turned)


def _hash(words: str) -> str:
    return digests.of_value(words)[:16]


def _as_record(found: dict[str, list[Standing]]) -> Standings:
    return {_hash(words): {each.subject: each.state for each in standings} for words, standings in found.items()}


def _last_standings(manuscript: Manuscript, publication: Publication, prefix: str) -> Standings:
    """An earlier release recorded none. But if the text is the same, its results tell them."""
    is_unrecorded = prefix not in publication.last.quoted and publication.last.texts == publication.texts
    if is_unrecorded and (results := last_results(publication, prefix)):
        return _as_record(standings_of(manuscript, results))
    return publication.last.quoted.get(prefix, {})
