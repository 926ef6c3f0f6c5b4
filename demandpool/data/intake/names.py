"""The usual names of columns. Earlier groups win over later ones."""

import re

from demandpool.data.intake.currencies import ISO_CODES

PERSON = r"(participant|subject|subj|respondent|person|patient|record|case|ppt)"
PRICE = rf"(unit)?(prices?|cost)(per[a-z]+)?(in)?({ISO_CODES.lower()}|dollars?|cents?|euros?)?"
ROLES = {
    "id": [
        rf"id|pid|sid|subid|{PERSON}(id|no|nr|num|number|code)?|id{PERSON}",
        r"u?subjid|studyid|userid|uid|idno|idnumber|responseid",
        r"(mturk|amazon)?workerid|mturkid|prolific(p?id)?|email(address)?|(full)?name",
    ],
    "study": [r"study(name|id|code|label|no|number)?", r"(site|centre|center)(name|id|code)?"],
    "price": [PRICE, r"x|p"],
    "quantity": [
        r"(quantity|quantities|consumption|qty)(per[a-z]+|purchased|bought|demanded)?",
        r"y|q|demand|purchased|purchases|consumed",
    ],
}
CONDITION = re.compile(
    r"(redcap)?(condition|visit|session|wave|time(point)?|occasion|phase|period|event|week|day|month|delay"
    r"|repeat(instance)?|product|commodity|task|drug|dose)(name|id|no|number|label|hours|days)?"
)
SESSION = re.compile(r"(session|day|repeat(instance)?|replicate|trial|run)(id|no|number)?")
PRODUCT = re.compile(r"(product|commodity)(name|id|label)?")
REPEAT_MARK = re.compile(r" \[again in column \d+\]$")


def as_written(name: str) -> str:
    """A column's name without the mark that tells it from an earlier one of that name."""
    return REPEAT_MARK.sub("", name)


def plainly_price(name: str) -> bool:
    """Not `x` or `p`, which may as well head row numbers or participants."""
    return bool(re.fullmatch(rf"{PRICE}|(fr|fixedratio|ratio)(value|size|requirement)?", key(name)))


def key(name: str) -> str:
    """`Participant ID`, `participant_id` and `participantId` are one name; a unit in brackets is no part of it."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w)\s*[(\[].*[)\]]\s*$", "", name)).lower()


def best_named(role: str, names: list[str]) -> list[str]:
    for pattern in ROLES[role]:
        if found := [name for name in names if re.fullmatch(pattern, key(name))]:
            return found
    return []
