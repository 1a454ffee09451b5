"""What a column's name says of it. Each pattern is matched against the name's words, in lower case and spaced."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

LONGEST_NAME = 3  # words; a longer one is a question, in which "group" or "time" means nothing

_TREATMENT = (
    r"cond|condition|arm|group|grp|treat|treatment|treated|trt|tx|rx|intervention|dose|dosage|drug|diet|therapy"
    r"|manipulation|variant|exposure|gruppe|groupe|grupo|bedingung"
)
_OCCASION = r"time|timepoint|visit|wave|week|days?|month|session|phase|period|occasion|round|event name"
_PERSON = r"subject|subj|participant|ppt|patient|respondent|person|individual|volunteer|user|customer|client"
_CREATURE = r"student|pupil|child|worker|employee|judge|rater|animal|rat|mouse|dog|cow|pig|rabbit|chick|bird|plant|tree"
_PLACE = (
    r"site|cent(er|re)|clinic|hospital|school|classroom|family|household|litter|brood|nest|cage|block|batch|plot"
    r"|inst|institution|cluster|team|village|stratum|pair|replicate|rep|data access group"
)
_NUMBER = r"id|no|nr|num|number|code"

TREATMENT = re.compile(
    rf"(?!(age|blood|ethnic|race|income|ses|educ|education|bmi) )(\w+ )*({_TREATMENT})"
    rf"( ({_NUMBER}|name|label|type|level|mg|\d+))?"
    r"|fl \d+ do"  # what Qualtrics' randomizer showed
)
ASSIGNED = re.compile(r".*\b(assign(ed|ment)|randomi[sz](ed|ation)|allocat(ed|ion))\b.*")
OCCASION = re.compile(rf"(redcap |study )?({_OCCASION})( ({_NUMBER}|point))?")
PERSON = re.compile(
    rf"({_PERSON})(id| ({_NUMBER}))?|({_CREATURE}|record|study|case)(id| ({_NUMBER}))|(prolific )?[psu]?id|seqn|usubjid"
)
PEOPLE = re.compile(
    r"(.+ )?((subject|participant|(in|out)?patient|respondent|person|individual|volunteer|user|customer|client|student"
    r"|pupil|worker|employee|adult|adolescent|infant|mother|father|parent|teacher|resident|animal|rat)s"
    r"|people|women|men|children|babies|girls|boys|mice)"
)
CREATURE = re.compile(_CREATURE)
PLACE = re.compile(rf"(redcap |study )?({_PLACE})(id| ({_NUMBER}))?")
ID = re.compile(r"(.+ )?(id|ids|uuid|guid|identifier)( \d+)?|id .+|rownames?|index|unnamed 0|(obs|serial)( no)?")
NUMBERING = re.compile(r"\w{1,4}num|.+ (no|nr|num|code|key)")
FOLLOW_UP = re.compile(
    r"(fu|f u|follow ?up|surv|survival|os|pfs|dfs) ?(time|days|months|years)?|(time|days|months)( to .+)?"
)
BASELINE = re.compile(r"(.+ )?(pre|pretest|base|baseline|before|initial|[tw] 0|bl)( .+)?|pre(wt|weight|score)")
BACKGROUND = re.compile(r"(.+ your |participant |patient )?(age|sex|gender)( (group|years|yrs|in years))?|how old .*")
QUANTITY = re.compile(r"(.+ )?(age|years|yrs|hours|score|total)|(n|num|number of|how many) .+")
COUNT = re.compile(r"(.+ )?(counts?|freq|frequency)|(n|num|number of|how many) .+|n(cases|events)?")
FREQUENCY = re.compile(r"freq|frequency|counts?|n|cases")
SAMPLE_DESIGN = re.compile(
    r"(sampl(e|ing)|survey|design|final|person|case|p|post ?strat|rep) ?(weight|wt|wgt)s?( \d+)?|pw|fpc|psu|strata"
    r"|wt(mec|int) \d yr|sdmv(psu|stra)|wtss(all)?|(d|an|psp)(weight|wght)"
)


@cache
def words_of(name: str) -> tuple[str, ...]:
    """`IPAddress`, `ip_address` and `IP address` have the same ones."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def says(name: str, *patterns: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(" ".join(words_of(name))) for pattern in patterns)


def names_treatment(name: str) -> bool:
    return says(name, ASSIGNED) or (len(words_of(name)) <= LONGEST_NAME and says(name, TREATMENT))


def names_person(name: str) -> bool:
    return says(name, PERSON)


def names_id(name: str) -> bool:
    return says(name, PERSON) or (len(words_of(name)) <= LONGEST_NAME + 1 and says(name, ID))


def questionnaire_items(names: Collection[str]) -> set[str]:
    """Three or more that differ only by a number, as Q1 and Q2 do, or by a grid's row, as `Rate [a]` and `Rate [b]`."""
    stems = {name: re.sub(r"[\W_]*\d[\d\W_]*[a-zR]?$| \[.*\]$", "", name) for name in names}
    counts = Counter(stem for name, stem in stems.items() if stem != name)
    return {name for name, stem in stems.items() if stem != name and counts[stem] >= 3}
