"""Say where pooled studies do not look alike, or look too alike."""

import numpy as np
import polars as pl

from demandpool.data.covariates import varies_within
from demandpool.data.dataset import long_form
from demandpool.errors import listing
from demandpool.types import Floats

LEAST_OVERLAP = 0.5
MOST_INTENSITY_RATIO = 4
SAME_PEOPLE_SHARE, MOST_PAIRS_NOTED = 0.8, 50


def lost_study_notes(sent: pl.Series, used: pl.Series, why: str = "the ledger says why") -> list[str]:
    """From the study of each series or row that was sent, and of each that a fit uses."""
    gone = sorted({*sent.unique()} - {*used.unique()})
    return [f"Nobody is left in {listing(gone)}; {why}."] if gone else []


def pooling_notes(series: pl.DataFrame, covariates: dict[str, pl.Series]) -> list[str]:
    if series["study"].n_unique() < 2:
        return []
    price, quantity = pl.col("price"), pl.col("quantity")
    answers = long_form(series).with_columns(
        priced=pl.when(quantity.is_not_null() & (price > 0)).then(price),
        hashed=(price.hash(1) // 2**16) ^ (quantity.hash(2) // 2**16),
    )
    each = answers.group_by("series", maintain_order=True).agg(
        low=pl.min("priced"), high=pl.max("priced"), first=quantity.first(ignore_nulls=True), hashed=pl.sum("hashed")
    )
    studies = each.group_by(study=series["study"]).agg(
        pl.min("low"), pl.max("high"), intensity=pl.col("first").filter(pl.col("first") > 0).median()
    )
    return [*_unlike_scales(studies.drop_nulls().sort("study")), *_same_people(series, each["hashed"], covariates)]


def _unlike_scales(studies: pl.DataFrame) -> list[str]:
    notes = []
    for index, (name, low, high, intensity) in enumerate(studies.rows() if len(studies) > 1 else []):
        other_low, other_high, usual = np.median(np.delete(studies.drop("study").to_numpy(), index, axis=0), axis=0)
        shared = np.log(min(high, other_high) / max(low, other_low))
        if shared < LEAST_OVERLAP * np.log(min(high / low, other_high / other_low)):
            notes.append(
                f"The prices of study {name!r} ({low:g} to {high:g}) barely overlap the other studies' "
                f"({other_low:g} to {other_high:g}). Check the currency and the unit."
            )
        if not 1 / MOST_INTENSITY_RATIO < intensity / usual < MOST_INTENSITY_RATIO:
            notes.append(
                f"The median intensity of study {name!r} is {intensity:.3g}, and the other studies' is {usual:.3g}. "
                "Check the unit and the time frame."
            )
    return notes


def _same_people(series: pl.DataFrame, hashed_answers: pl.Series, covariates: dict[str, pl.Series]) -> list[str]:
    """Studies that share ids, and under those ids the same answers or the same traits."""
    signs = {"answers": hashed_answers}
    # A trait is evidence only if two strangers would seldom share it.
    if covariates:
        traits = pl.DataFrame({str(index): values for index, values in enumerate(covariates.values())})
        varied = [name for name in traits.columns if varies_within(series["study"], traits[name])]
        if varied:
            signs["traits"] = traits.select(varied).hash_rows()
    people = series.select("study", "id").with_columns(**signs).unique(["study", "id"], keep="first")
    names, sizes = people["study"].value_counts().sort("study")
    people = people.with_columns(study=pl.col("study").rank("dense") - 1, id_hash=pl.col("id").hash())

    def in_common(rows: pl.DataFrame, key: pl.Expr) -> Floats:
        """How many people each pair of studies has with the same key."""
        members = rows.group_by(key.alias("key")).agg(pl.col("study").sort())["study"]
        counts = np.zeros((len(names), len(names)))
        for studies, count in members.filter(members.list.len() > 1).value_counts().iter_rows():
            counts[np.ix_(studies, studies)] += count
        return counts

    shared = in_common(people, pl.col("id_hash"))
    # Unrelated studies both count 1, 2, 3..., but do not share codes or long numbers.
    coded = people.filter(~pl.col("id").str.contains(r"^\D{0,12}\d{1,4}$"))
    alike = in_common(coded, pl.col("id_hash")) >= shared / 2
    for sign in signs:
        telling = people.filter(pl.col(sign).n_unique().over("study") > 2)
        alike |= in_common(telling, pl.col("id_hash") ^ pl.col(sign)) >= SAME_PEOPLE_SHARE * shared
    alike &= shared >= np.maximum(np.minimum.outer(sizes.to_numpy(), sizes.to_numpy()) / 2, 3)
    return [
        f"Studies {names[first]!r} and {names[second]!r} share {shared[first, second]:,.0f} ids and seem to be the "
        "same people. They are counted as different people."
        for first, second in np.argwhere(np.triu(alike, 1))[:MOST_PAIRS_NOTED].tolist()
    ]
