"""Join datasets into one pool, and say where its studies do not look alike."""

import hashlib
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from analysis.covariates import varies_within
from analysis.dataset import PERSON_ORDER, Dataset, DatasetKind, long_form
from analysis.errors import InputError, listing
from analysis.labels import as_labels, find, folded, one_spelling
from analysis.types import Floats

STATED_UNITS = ("commodity", "unit", "currency", "time_frame")
WRONG_KIND = {
    "purchase_task": "This kind of fit takes purchase tasks, not a plain table.",
    "table": "The combined model takes a plain table, not a purchase task. Send the file with kind=table.",
}
LEAST_OVERLAP = 0.5
MOST_INTENSITY_RATIO = 4
SAME_PEOPLE_SHARE, MOST_PAIRS_NOTED = 0.8, 50


@dataclass(frozen=True)
class Pool:
    series: pl.DataFrame  # as in a dataset, plus the number of its `dataset` and its person's `key`
    covariates: dict[str, pl.Series]
    conditions: dict[str, list[int]]  # for each condition, the datasets that have such a column
    units: dict[str, str]
    data_hash: str

    def column(self, name: str, field: str) -> pl.Series:
        columns = {"study": self.series["study"], **self.covariates}
        found = find(name, columns)
        if found is None:
            raise InputError(f"The data have no column {name!r}. They have {listing(columns)}.", field=field)
        return columns[found].rename(found)


def pool(datasets: list[Dataset], kind: DatasetKind = "purchase_task") -> Pool:
    for index, dataset in enumerate(datasets):
        if dataset.kind != kind:
            raise InputError(WRONG_KIND[kind], field=f"datasets.{index}")
    units = _shared_units(datasets)
    digests = [dataset.digest() for dataset in datasets]
    if len(set(digests)) < len(digests):
        raise InputError("Two of the datasets are the same, so their people would count twice.", field="datasets")
    series = pl.concat(_with_own_study_names(datasets)).with_columns(pl.col("study").map_batches(one_spelling))
    twice = series.group_by("study", "id").agg(pl.col("dataset").n_unique()).filter(pl.col("dataset") > 1)
    if len(twice):
        raise InputError(
            f"Study {twice['study'].min()!r} is in more than one dataset, with some of the same ids. "
            "If these are different studies, give them different names.",
            field="datasets",
        )
    order = series.select(pl.arg_sort_by(PERSON_ORDER, maintain_order=True)).to_series()
    names = {folded(name): name for dataset in reversed(datasets) for name in dataset.covariates}.values()
    conditions = {
        name: [index for index, dataset in enumerate(datasets) if find(name, dataset.covariates)]
        for name in names
        if any(find(name, dataset.conditions) for dataset in datasets)
    }
    covariates = {name: _stacked(datasets, name).gather(order) for name in names}
    data_hash = hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()
    return Pool(series[order], covariates, conditions, units, data_hash)


def _shared_units(datasets: list[Dataset]) -> dict[str, str]:
    shared: dict[str, str] = {}
    for name in STATED_UNITS:
        stated = {folded(value): value for dataset in datasets if (value := getattr(dataset.units, name))}
        if len(stated) > 1:
            raise InputError(
                f"The datasets state different values for {name}: {listing(stated.values())}. To pool them, "
                "read them in the same units, converting with price_factor or quantity_factor.",
                field="datasets",
            )
        if stated:
            shared[name] = min(stated.values())
    return shared


def _with_own_study_names(datasets: list[Dataset]) -> list[pl.DataFrame]:
    """Two files that name no study are two studies, even if the files have the same name."""
    taken = {name for dataset in datasets if dataset.studies_named for name in dataset.series["study"].unique()}
    frames = []
    for index, dataset in enumerate(datasets):
        frame = dataset.series.with_columns(dataset=index, key=pl.lit(dataset.keys, pl.Int64))
        if not dataset.studies_named:
            name, copy = frame["study"][0], 1
            while find(name, taken):
                copy += 1
                name = f"{frame['study'][0]} ({copy})"
            taken.add(name)
            frame = frame.with_columns(study=pl.lit(name))
        frames.append(frame)
    return frames


def _stacked(datasets: list[Dataset], name: str) -> pl.Series:
    parts = [
        dataset.covariates[own]
        if (own := find(name, dataset.covariates))
        else pl.repeat(None, len(dataset.series), dtype=pl.Float64, eager=True)
        for dataset in datasets
    ]
    if all(part.dtype == pl.Float64 for part in parts):
        return pl.concat(parts)
    return one_spelling(pl.concat([as_labels(part) for part in parts]))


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
        place = rows["study"].to_numpy(), np.unique(rows.select(key).to_series(), return_inverse=True)[1]
        members = sparse.csr_array((np.ones(len(rows)), place), shape=(len(names), len(rows)))
        return (members @ members.T).toarray()

    shared = in_common(people, pl.col("id_hash"))
    # Unrelated studies both count 1, 2, 3..., but do not share codes or long numbers.
    alike = in_common(people.filter(~pl.col("id").str.contains(r"^\D{0,12}\d{1,4}$")), pl.col("id_hash")) > 0
    for sign in signs:
        telling = people.filter(pl.col(sign).n_unique().over("study") > 2)
        alike |= in_common(telling, pl.col("id_hash") ^ pl.col(sign)) >= SAME_PEOPLE_SHARE * shared
    alike &= shared >= np.maximum(np.minimum.outer(sizes.to_numpy(), sizes.to_numpy()) / 2, 3)
    return [
        f"Studies {names[first]!r} and {names[second]!r} share {shared[first, second]:,.0f} ids and seem to be the "
        "same people. They are counted as different people."
        for first, second in np.argwhere(np.triu(alike, 1))[:MOST_PAIRS_NOTED].tolist()
    ]
