"""Tells a column that could identify someone, by its name or by its values. A false alarm costs only a predictor."""

import re

import numpy as np

from catreport.data.column import Categories, affirmative
from catreport.data.column_names import LONGEST_NAME, OCCASION, names_treatment, says, words_of
from catreport.data.starter.entries import Variable

VALUES_READ = 100
DETAIL = re.compile(
    r"(.+ )?(\w*name|names|initials|signature|prénom|prenom|nom|apellidos?|\w*naam"
    r"|e ?mail|\w*address|addr|adresse|street|ip|ipaddr|(tele|cell)?phone|mobile|tel|telefon|fax|contact|url"
    r"|login|zip|zipcode|postcode|postal|plz|latitude|longitude|lat|lon|lng|gps|ssn|mrn|passport|iban|dob"
    r"|birth ?(date|day)|date of birth"
    r"|(social security|nhs|account|licen[cs]e|card|insurance|medical record|registration) (number|no))"
    r"( (number|no|code|line|first|last|given|family|full|home|work))?( \d+)?|(name|address) of .+"
)
ASKS_FOR_DETAIL = re.compile(r".*\byour (\w+ ){0,2}(name|e ?mail|address|phone number|post ?code|zip|initials|id)\b.*")
ROLE = re.compile(
    r"(.+ )?(interviewer|experimenter|researcher|assessor|examiner|observer|coder|therapist|doctor|physician|surgeon"
    r"|nurse|clinician|teacher|instructor|tutor|manager|supervisor|owner|author|operator|\w+ed by"
    r"|judge|rater|student|pupil|child|worker|employee)"
)
CONTACT = re.compile(
    r"\S@[\w-]+\.\w|\b\d{1,3}(\.\d{1,3}){3}\b|\b([0-9a-f]{1,4}:){4}|\b[0-9a-f]{1,4}::[0-9a-f]|https?://|\bwww\."
    r"|\+\d[\d ()-]{8,}|\(?\b\d{3}\)?[ .-]\d{2,3}[ .-]\d{4}\b|\b0\d{2,4}[ -]?\d{3,4}[ -]?\d{3,4}\b"
    r"|\b\d+\w? (\w+ ){1,3}(street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|boulevard|blvd|court|close)\b"
    r"|\b[a-z]{1,2}\d\w? \d[a-z]{2}\b|\b[0-9a-f]{8}-[0-9a-f]{4}-|\b[0-9a-f]{24,}\b|^(mr|mrs|ms|dr|prof)\.? [^\W\d]{2}",
    re.IGNORECASE,
)
GIVEN_NAME = re.compile(
    r"(\S+, )?(adam|ahmed|alex|ali|alice|amy|ana|andrew|ann|anna|anne|barbara|ben|bob|carlos|carol|charles|chris|daniel"
    r"|dave|david|elizabeth|emily|emma|eve|fatima|frank|george|hannah|hans|helen|jack|james|jane|jennifer|jessica|joe"
    r"|john|jos[eé]|joseph|juan|julia|karen|kate|laura|linda|lisa|luis|maria|marie|mark|mary|matthew|michael|mike"
    r"|mohammed|muhammad|olivia|omar|patricia|paul|peter|priya|richard|robert|sam|sara|sarah|sofia|sophie|steve|susan"
    r"|thomas|tom|wei|william)( .+)?",
    re.IGNORECASE,
)


def is_personal(variable: Variable) -> bool:
    return (_by_name(variable) and not _is_yes_or_no(variable)) or _by_values(variable)


def _by_name(variable: Variable) -> bool:
    name = variable.name
    if (names_treatment(name) or says(name, OCCASION)) and words_of(name)[-1] == "name":
        return False
    is_short, is_text = len(words_of(name)) <= LONGEST_NAME + 1, not len(variable.numbers)
    if is_short and is_text and says(name, ROLE):
        return True
    spoken = filter(None, [name, variable.column.label])
    return any(says(each, ASKS_FOR_DETAIL) for each in spoken) or (is_short and says(name, DETAIL))


def _is_yes_or_no(variable: Variable) -> bool:
    """As `email` is where it says who was sent one."""
    return {affirmative(level) for level in _texts(variable)} == {True, False}


def _texts(variable: Variable) -> tuple[str, ...]:
    found = variable.column.as_categories
    return found.levels[:VALUES_READ] if variable.is_factor and isinstance(found, Categories) else ()


def _by_values(variable: Variable) -> bool:
    texts = _texts(variable)
    named = sum(bool(GIVEN_NAME.fullmatch(text)) for text in texts)
    # The marks for a missing value are printed too.
    if any(map(CONTACT.search, [*texts, *variable.entry.keys.get("missing", ())])) or named >= max(2, len(texts) / 4):
        return True
    # Telephone and account numbers are long, and all about as long as each other.
    numbers = variable.numbers
    return variable.is_whole and bool(numbers.min() >= 1e8 and np.ptp(np.log10(numbers)) < 2)
