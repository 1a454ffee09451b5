"""The little that has to be guessed about users' words in order to build English around them."""

import re
from typing import Literal

LevelStyle = Literal[
    "code", "degree", "adjective", "group", "kind", "name", "amount", "value", "occasion", "moment", "condition"
]

TIMED = ("occasion", "moment")

DEGREE = re.compile(r"(very )?(low|medium|moderate|intermediate|high|small|large|mild|severe|weak|strong)", re.I)
RANK = re.compile(r"first|second|third|fourth|fifth|\d(st|nd|rd|th)", re.I)
ANSWER = re.compile(
    r"yes|no|true|false|none|some|lots|other|unknown|missing|present|absent|never|always|first|second|third|fourth|fifth|last",
    re.I,
)
CODE = re.compile(r"[A-Za-z]|[A-Z]{2,3}|[A-Za-z]\S*[\d/]\S*|[<>≤≥]=? ?\d.*|\d+ ?([-–]|to) ?\d+|\d+\+")
AMOUNT = re.compile(r"\d[\d.,]* (?!(to|or|and) )[^\W\d].*")
QUANTITY = re.compile(
    r"(no|not|non|some|any|all|most|over|under|up to|more than|less than"
    r"|one|two|three|four|five|six|seven|eight|nine|ten) ",
    re.I,
)
PEOPLE = re.compile(r"\b((wo)?men|children|people|mice)($| (who|with|without|in) )|^(those|the) ", re.I)
# Nouns that any name can stand before, as in "the rye variety". Most cannot: "the dry standing water".
SORT = re.compile(r"\b(type|side|region|area|sector)$")
THING = re.compile(r"\b(variety|breed|strain|genotype|treatment|procedure|method|diet|fertilizer|material|task)$")
SHOWN = re.compile(r"\b(arm|cue|prime|frame|vignette|stimulus)$")
# Labels that "group" already stands for.
GROUPING = re.compile(
    r"group|condition|treatment|therapy|drug|program|method|cohort|status|state|species|sex|gender|race|ethnic"
)
GRADE = re.compile(
    r"((very|upper|lower) )?((low|high|young|old)(er|est)?|middle|medium|top|bottom|best|worst|good|fair|bad|poor"
    r"|right|wrong|positive|negative|(un)?favou?rable)"
)
COMPASS = re.compile(r"(north|south|mid)?[ -]?(east|west)?(ern)?|central", re.I)
NUMBERED = re.compile(r"[A-Za-z]+ \d+")
PLACE = re.compile(r"\b(country|nation|region|state|city|continent|province|island|site|town|county|location)$", re.I)
TIME = re.compile(
    r"\b(time|day|week|month|year|hour|visit|wave|session|occasion|phase|period|trial|age)s?\b|timepoint", re.I
)
MOMENT = re.compile(
    r"(before|after)( .+)?|(pre|post)([- ]?(test|treatment|intervention))?|baseline|follow[- ]?up.*|end|start", re.I
)
ONE_OF = {
    "people": "person", "children": "child", "women": "woman", "men": "man", "mice": "mouse", "rats": "rat",
    "classes": "class", "families": "family", "countries": "country", "counties": "county", "cities": "city",
    "studies": "study", "batches": "batch", "stimuli": "stimulus", "feet": "foot", "teeth": "tooth",
    "geese": "goose", "oxen": "ox", "larvae": "larva", "calves": "calf", "halves": "half", "leaves": "leaf",
    "lives": "life", "loaves": "loaf", "analyses": "analysis", "crises": "crisis", "diagnoses": "diagnosis",
    "metastases": "metastasis", "quizzes": "quiz",
}  # fmt: skip
ADDS_ES = re.compile(r"(ss|x|zz|sh|(?<!ni)(?<![^eo]a)ch|(\bb|bol|bon|camp|fo?et|vir)us|(at|it|her)o)es$")
KEEPS_IE = re.compile(r"(calor|mov|cook|cur|self|smooth|brown|\b[lpt])ies$")
NO_GROUP = ("code", "number", "name", "identifier", "label", "index")


def level_style(label: str, levels: list[str]) -> LevelStyle:
    """How a factor's levels are named: "wool B", "low tension", "the female group", "2 mg" or "smoker = yes"."""
    graded = [level for level in levels if level.casefold() not in ("negative", "normal")]
    if graded[1:] and all(map(DEGREE.fullmatch, graded)):
        return "degree"
    if all(RANK.fullmatch(level) for level in levels):
        return "adjective"
    if all(MOMENT.fullmatch(level) for level in levels):
        return "occasion"
    if all(AMOUNT.fullmatch(level) for level in levels):
        return "amount"
    if 2 * sum(map(is_answer, levels)) > len(levels):
        return "value"
    if re.search(r"\byear\b", label, re.I) and all(re.fullmatch(r"(19|20)\d\d", level) for level in levels):
        return "name"
    if label.endswith(" group") and not any(map(str.isdigit, levels)) and all(re.search(r"\d", x) for x in levels):
        return "kind"  # "the 20–39 age group"
    numbered = len(levels) > 2 and levels == [str(number + 1) for number in range(len(levels))]
    if numbered or 2 * sum(bool(CODE.fullmatch(level)) for level in levels) > len(levels):
        # "Wool B" reads as a name, but "Lrn SL" and "g b" do not.
        reads = re.fullmatch(r"[a-z][a-z -]{2,}|\w{4,}( .*)?", label) and not is_plural(label)
        return "code" if reads and (label.islower() or all(re.fullmatch(r"..?|[IVX]+", x) for x in levels)) else "value"
    return "group" if all(level[:1].isalpha() for level in levels) else "value"


def within_style(label: str, levels: list[str]) -> LevelStyle:
    """For a factor that varies within people, who are therefore in no group of it."""
    style = level_style(label, levels)
    if style == "adjective":  # "the first month"
        return style
    if TIME.search(label) or any(MOMENT.fullmatch(level) for level in levels):
        # "At week 2", "at baseline" and "before" are English, but "at later" is not.
        return "occasion" if all(MOMENT.fullmatch(x) or re.search(r"\d|^..?$", x) for x in levels) else "moment"
    return style if style != "group" else "name" if all(map(NUMBERED.fullmatch, levels)) else "condition"


def nested_style(label: str, levels: list[str]) -> LevelStyle:
    """For a factor that varies within groups, which may be people or may be schools. It must suit both."""
    style = within_style(label, levels)
    return style if style != "condition" else "group" if all(map(is_collective, levels)) else "value"


def takes_adjectives(label: str, levels: list[str]) -> bool:
    """Whether "the left side" can stand for "the left group"."""
    return bool(SORT.search(label) or THING.search(label)) and not any(
        is_answer(level) or is_collective(level) or is_phrase(level) or _shares_a_stem(label, level) for level in levels
    )


def group_style(label: str, levels: list[str]) -> LevelStyle:
    """A group names its factor where that reads well, as in "the slow learning group". "Norway" needs no noun."""
    if PLACE.search(label) and all(map(COMPASS.fullmatch, levels)):
        return "adjective"
    if all(map(NUMBERED.fullmatch, levels)) or (PLACE.search(label) and all(level[0].isupper() for level in levels)):
        return "name"
    # "The Latino group" would be taken for the people, and not for what they were shown.
    if SHOWN.search(label) and not any(is_answer(level) or is_phrase(level) for level in levels):
        return "adjective"
    are_words = all(re.fullmatch(r"[a-z-]+( [a-z-]+)?", level) and not _is_noun_for(label, level) for level in levels)
    are_words &= not any(map(is_phrase, levels))
    are_words &= {"control", "placebo", "sham"}.isdisjoint(levels) and not all(map(is_collective, levels))
    if are_words and SORT.search(label) and not any(map(is_answer, levels)):
        return "adjective"
    # "The lowest group" would seem to be lowest in the outcome, and "the bad group" a judgment.
    is_graded = 2 * sum(bool(GRADE.fullmatch(level)) for level in levels) >= len(levels)
    if is_graded and label != "group" and not any(label in level for level in levels):
        return "value" if is_phrase(label) else "kind"
    is_plain = re.fullmatch(r"[a-z]{5,}", label) and not (GROUPING.search(label) or is_plural(label))
    return "kind" if is_plain and are_words and " " not in "".join(levels) else "group"


def _is_noun_for(label: str, level: str) -> bool:
    """Such a level names its factor already, as "nonsmoker" does "smoking"."""
    return level in label or _shares_a_stem(label, level) or level.endswith(("er", "or", "ist"))


def _shares_a_stem(label: str, level: str) -> bool:
    return any(word[:4] in level for word in label.split())


def occasion_called(label: str) -> str:
    """The noun after a quoted time: its factor's label, as in "the “later” period", if that is one of a series."""
    return label if re.search(r"\b(period|phase|session|wave|visit|stage|trial)$", label) else "occasion"


def is_event(label: str) -> bool:
    """Such as "surgery", which "before" and "after" refer to, as they do not to "time"."""
    return not TIME.search(label) and label.islower()


def is_answer(level: str) -> bool:
    """Such a level would read as part of the sentence, as in "the other group"."""
    return bool(ANSWER.fullmatch(level))


def is_phrase(level: str) -> bool:
    """Such a level would run into the words around it, as in "the no limit group"."""
    is_graded = re.match(r"(very|somewhat|fairly|quite|slightly|moderately|strongly) ", level, re.I)
    return bool(
        is_graded
        or level.casefold() == "average"
        or level.count(" ") > 1
        or QUANTITY.match(level)
        or re.search(r"\b(in|of|on|and|or|to|with|for) ", level)
    )


def is_adjective(level: str) -> bool:
    """Among codes, such a level goes before its factor, as in "the control treatment"."""
    return bool(re.fullmatch(r"[a-z]{4,}", level)) and not is_answer(level)


def is_collective(level: str) -> bool:
    """Such a level names its members, as in "for women"."""
    is_name = re.fullmatch(r"[A-Za-z -]+", level) and not QUANTITY.match(level)
    return bool(is_name) and (is_plural(level) or bool(PEOPLE.search(level)))


def is_countable(label: str) -> bool:
    """Whether a factor's levels are so many of what its label names, as they are not of "education"."""
    return bool(re.fullmatch(r"(\w+ )?(group|condition|treatment|program|method|diet|drug|region|site|type)", label))


def plural(label: str) -> str | None:
    """The plural of a label such as "spray" or "ship type", where that is regular."""
    regular = re.fullmatch(r"[A-Za-z][a-z]{3,}(?<![sxzho])(?<![^aeo]y)(?<!ing)(?<![^e]ed)", label)
    if re.fullmatch(r"(\w+ )?class", label):
        return f"{label}es"
    return f"{label}s" if regular or re.fullmatch(r"\w+ (type|grade|stage|period|level|group|size)", label) else None


def groups_called(label: str) -> str | None:
    """The plural of a grouping's label, unless that is no noun for a group, as "g" and "subject code" are not."""
    *first, last = label.split(" ")
    irregular = next((several for several, one in ONE_OF.items() if one == last), None)
    if last.casefold() in NO_GROUP or not (several := irregular or plural(last)):
        return None
    return " ".join([*first, several])


def one_of(noun: str) -> str | None:
    """The singular of a dataset's `rows`, where that is known."""
    *first, last = noun.split(" ")
    one = ONE_OF.get(last) or (
        last[:-1] if plural(last[:-1]) == last and not last.endswith(("ies", "ses", "hes", "xes")) else None
    )
    return " ".join([*first, one]) if one and not {"of", "with", "in"} & {*first} else None


def is_plural(label: str) -> bool:
    head = re.split(r" (?:of|per|in|at|on|to|for|with|without|after|from) | ?[(,]", label)[0]
    return bool(re.search(r"[a-z]{2}(?<![siu])(?<!ic)(?<!bia)(?<!diabete)s$", head))


def singular(unit: str) -> str:
    """A unit as it stands after "per": "year" for "years", but "mmHg" and "ms" as they are."""
    first, space, rest = unit.partition(" ")
    if first in ("hundred", "thousand", "million"):
        return unit
    own = _singular_word(first)
    # In "percentage points" the noun comes last, and in "years of age" or "mg per day" first.
    return own + space + (singular(rest) if own == first and rest.isalpha() else rest)


def _singular_word(word: str) -> str:
    if word in ONE_OF or len(word) <= 3 or not is_plural(word) or word in ("series", "species"):
        return ONE_OF.get(word, word)
    if word.endswith("ies") and not KEEPS_IE.search(word):
        return f"{word[:-3]}y"
    return word[:-2] if ADDS_ES.search(word) else word[:-1]


def capitalized(label: str) -> str:
    """A label at the start of a table's cell. Only a plain word changes, so "pH" and "ln(x)" stay as they are."""
    return label[:1].upper() + label[1:] if re.match(r"[a-z]+($|[ :,’']|-[a-z]{2}|&#39;)", label) else label


def is_one_event(label: str) -> bool:
    """As "infection" is, and "cases" or "number infected" are not."""
    return not (is_plural(label) or re.match(r"(number|count|total|no\.?|n) |\w+ed$", label, re.I))


def is_noun_of(label: str, event: str) -> bool:
    """As "survival" is of "survived", so that the label names the event."""
    stem = event.casefold().removesuffix("ed")
    return (
        stem != event.casefold()
        and len(stem) > 3
        and bool(re.fullmatch(rf"{re.escape(stem)}(al|ion|ment|y|ance)", label))
    )


def is_affirmative(event: str) -> bool:
    return event.casefold() in ("yes", "true", "1", "1.0", "present")
