"""Recognise the columns that identify people, which are never stored."""

import re

import polars as pl

from demandpool.data.intake.names import key

OWNER = r"(first|last|full|sur|given|family|middle|maiden|nick|user|participant|subject|patient|recipient|your|f|l)"
BY_NAME = {
    "names": rf"(recipient)?{OWNER}?names?|.*(first|last|sur|full|your)name.*|initials|signature",
    "contact details": r".*(email|phonenumber|telephone|postcode|postalcode|zipcode|streetaddress).*"
    r"|(home|mailing|postal)?address\d?|(cell|mobile|home)?phone|mobile|tel|zip|street",
    "IP addresses": r"(client|remote|user)?ip(addr(ess)?)?|useragent",
    "coordinates": r".*(latitude|longitude|coordinates).*|(geo|gps|location)?(lat|lon|lng|long)|gps",
    "panel or record ids": r".*(workerid|mturkid|mturkcode|prolific|assignmentid|hitid|panel(ist)?id|sonaid).*"
    r"|external(data)?reference|redcapsurveyidentifier|responseid|ssn|mrn",
    "dates": r"dob|.*(dateofbirth|birthdate|birthday).*",
    "free text": r"(.*comments?|notes?|feedback|remarks?|freetext|openended)\d*",
}
# Any one cell of these kinds is enough.
ANYWHERE = {
    "e-mail addresses": r"[^\s@]+@[^\s@]+\.[A-Za-z]{2,}",
    "IP addresses": r"^\d{1,3}(\.\d{1,3}){3}$|^([0-9a-fA-F]{0,4}:){3,7}[0-9a-fA-F]{0,4}$",
}
# Most cells must be of these.
PANEL_ID = r"^(A[0-9A-Z]{11,20}|[0-9a-f]{24})$"
MOSTLY = {
    "panel or record ids": PANEL_ID,
    "dates": r"^(\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4})([ T].*)?$",
    "coordinates": r"^\(?-?\d{1,3}\.\d{3,}\s*[,; ]\s*-?\d{1,3}\.\d{3,}\)?$",
    "phone or record numbers": r"^\+?(\(?\d\)?[ -]?){9,}$",
}
MOST_LEVELS, LONGEST_LEVEL = 100, 120
FEWEST_TO_JUDGE = 5


def _identifying_cells(distinct: pl.Series, mostly: dict[str, str]) -> str | None:
    found = [kind for kind, pattern in ANYWHERE.items() if distinct.str.contains(pattern).any()]
    found += [kind for kind, pattern in mostly.items() if distinct.str.contains(pattern).sum() > len(distinct) / 2]
    return found[0] if found else None


def _identifying_name(*names: str) -> str | None:
    kinds = (kind for name in names for kind, pattern in BY_NAME.items() if re.fullmatch(pattern, key(name)))
    return next(kinds, None)


def identifying(cells: pl.Series, label: str, person: pl.Series, numeric: bool) -> str | None:
    """What a column holds, if it must not be stored."""
    name, distinct = cells.name, cells.drop_nulls().unique()
    if kind := _identifying_name(name, label) or _identifying_cells(distinct, MOSTLY):
        return kind
    if numeric or distinct.cast(pl.Float64, strict=False).count() > len(distinct) / 2:
        return None
    answered = pl.DataFrame({"person": person, "text": cells.str.to_lowercase()}).drop_nulls().unique()
    levels = answered["text"].n_unique()
    # Groups repeat; what people write does not.
    own_words = levels > 0.8 * len(answered) and (
        levels >= 2 * FEWEST_TO_JUDGE
        or distinct.str.count_matches(" ").mean() >= (1 if levels >= FEWEST_TO_JUDGE else 4)  # type: ignore[operator]
    )
    wordy = levels > MOST_LEVELS or (distinct.str.len_chars() > LONGEST_LEVEL).any()
    return "free text" if own_words or wordy or name.endswith("_TEXT") else None


def quoted(text: str) -> str:
    """For a message. What was taken for a name or an answer may be someone's address."""
    kind = _identifying_cells(pl.Series([text]), MOSTLY)
    return f"[withheld: {kind}]" if kind else repr(text)


def identifying_ids(ids: pl.Series) -> str | None:
    """What the ids are, if they would identify people outside the study."""
    by_name = None if key(ids.name) == "responseid" else _identifying_name(ids.name)
    return by_name or _identifying_cells(ids.drop_nulls().unique(), {"panel ids": PANEL_ID})
