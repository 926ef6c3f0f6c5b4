"""Tell the rows of data from comments, repeated headers, summaries and remarks."""

import re

import polars as pl

from demandpool.data.intake.names import best_named
from demandpool.errors import listing

FOOTER_WITHIN = 100
TOTAL = r"(totals?|sums?|means?|averages?|avg|medians?|summe|gesamt|mittelwert)"
SUMMARY = rf"(grand |sub|overall |group |sample |column |geometric )?{TOTAL}( .*|\W*)"
# Also names and initials, so they count only beside a plainer sign.
WEAK_SUMMARY = (
    r"(min(imum)?|max(imum)?|n|m|count|sd|se|sem|stdev|(std\.?|standard) ?(dev(iation)?|err(or)?)?|range|var(iance)?"
    rf"|iqr|mode|overall|all|percent.*|.*%.*|.*\b{TOTAL}\b.*)\W*"
)


def data_rows(
    body: pl.DataFrame, header: tuple[str | None, ...], filled: pl.Series, rows: pl.Series, notes: list[str]
) -> pl.Series:
    """`filled` counts each row's cells, and `rows` numbers it."""
    named = {column: name for column, name in zip(body.columns, header, strict=True) if name}
    ids = best_named("id", list(named.values()))
    id_columns = [column for column, name in named.items() if name in ids[:1]]
    first = pl.coalesce(pl.all())

    def labelled(pattern: str) -> pl.Expr:
        return pl.coalesce(*id_columns, first).str.contains(f"(?i)^({pattern})$")

    kinds = body.select(
        comment=pl.col(body.columns[0]).str.starts_with("# "),
        repeated=pl.all_horizontal(pl.col(column) == name for column, name in named.items()) if named else False,
        summary=labelled(SUMMARY),
    ).select(pl.all().fill_null(False))
    numbered = bool(ids) and body[id_columns[0]].head(3).str.contains(r"\d").all()
    tail = body.tail(FOOTER_WITHIN).select(
        filled=filled.tail(FOOTER_WITHIN),
        summary=kinds["summary"].tail(FOOTER_WITHIN),
        weak=labelled(WEAK_SUMMARY),
        text=first,
        anonymous=pl.col(id_columns[0]).is_null() if ids else False,
        wordy=~pl.col(id_columns[0]).str.contains(r"\d") if numbered else False,
    )
    footer, unlike = ([len(body) - 1 - above for above in found] for found in _footer(tail, len(named)))
    if unlike:
        notes.append(
            f"Read as people, though their ids have no number as others do: rows {listing(rows[unlike[::-1]])}."
        )
    skipped = {
        "comments": kinds["comment"],
        "repeats of the header": kinds["repeated"],
        "summaries or remarks": kinds["summary"].clone().scatter(footer, True) if footer else kinds["summary"],
    }
    is_data = filled > 0
    for what, which in skipped.items():
        if (which & is_data).any():
            notes.append(f"Skipped as {what}: rows {listing(rows.filter(which & is_data))}.")
        is_data &= ~which
    return is_data


def _footer(tail: pl.DataFrame, width: int) -> tuple[list[int], list[int]]:
    """Counting up from the last row until one is plainly data: the rows that are not, and those that may not be."""
    rows, footer = tail.reverse().to_dicts(), []
    doubtful: list[int] = []
    for above, row in enumerate(rows):
        filled = row["filled"]
        remark = filled <= 2 and bool(re.search(r"[^\W\d]{2}.*\s.*\s|^[^\W\d]+:|^\W+$", row["text"] or ""))
        if row["summary"] or not filled:
            # A gap alone does not condemn a person with a name for an id.
            footer += [at for at in doubtful if filled or rows[at]["weak"] or not rows[at]["wordy"]]
            doubtful = [at for at in doubtful if at not in footer]
        elif remark and (filled == 1 or filled < width / 2):
            footer.append(above)
        elif row["weak"] or row["anonymous"] or row["wordy"]:
            doubtful.append(above)
        else:
            break
    signs = sum(2 if rows[at]["wordy"] else 1 for at in doubtful if rows[at]["weak"])
    # What lies above the highest label of a summary is not part of it.
    highest = max((at for at in doubtful if rows[at]["weak"] or rows[at]["anonymous"]), default=-1) if signs > 1 else -1
    return footer + [at for at in doubtful if at <= highest], [
        at for at in doubtful if at > highest and rows[at]["wordy"]
    ]
