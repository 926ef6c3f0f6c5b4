"""Join datasets into one pool."""

import hashlib
from collections import Counter
from dataclasses import dataclass

import polars as pl

from demandpool.data.dataset import PERSON_ORDER, STUDY_ORDER, Dataset, DatasetKind, SetAside
from demandpool.errors import InputError, listing
from demandpool.labels import as_labels, find, folded, one_spelling

STATED_UNITS = ("commodity", "unit", "currency", "time_frame")
WRONG_KIND = {
    "purchase_task": "This kind of fit takes purchase tasks, not a plain table.",
    "table": "The combined model takes a plain table, not a purchase task. Send the file with kind=table.",
}


@dataclass(frozen=True)
class Pool:
    series: pl.DataFrame  # as in a dataset, plus the number of its `dataset` and its person's `key`
    covariates: dict[str, pl.Series]
    conditions: dict[str, list[int]]  # for each condition, the datasets that have such a column
    units: dict[str, str]
    data_hash: str
    set_aside: list[SetAside]  # one for each reason
    real: list[list[float]]  # of each dataset
    borrowed: list[int]  # the datasets that another lab lent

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
    _refuse_copies(datasets, digests)
    series = pl.concat(_with_own_study_names(datasets)).with_columns(pl.col("study").map_batches(one_spelling))
    twice = series.group_by("study", "id").agg(pl.col("dataset").n_unique()).filter(pl.col("dataset") > 1)
    if len(twice):
        raise InputError(
            f"Study {twice['study'].min()!r} is in more than one dataset, with some of the same ids. "
            "If these are different studies, give them different names.",
            field="datasets",
        )
    order = series.select(pl.arg_sort_by(STUDY_ORDER, *PERSON_ORDER, maintain_order=True)).to_series()
    names = {folded(name): name for dataset in reversed(datasets) for name in dataset.covariates}.values()
    conditions = {
        name: [index for index, dataset in enumerate(datasets) if find(name, dataset.covariates)]
        for name in names
        if any(find(name, dataset.conditions) for dataset in datasets)
    }
    covariates = {name: _stacked(datasets, name).gather(order) for name in names}
    data_hash = hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()
    real, borrowed = [each.real for each in datasets], [at for at, each in enumerate(datasets) if each.borrowed]
    return Pool(series[order], covariates, conditions, units, data_hash, _set_aside(datasets), real, borrowed)


def _refuse_copies(datasets: list[Dataset], digests: list[str]) -> None:
    """A copy of a file under another name is still the same file."""
    sizes = Counter(len(dataset.series) for dataset in datasets)
    first: dict[str, int] = {}
    for index, (dataset, digest) in enumerate(zip(datasets, digests, strict=True)):
        content = dataset.renamed("").digest() if sizes[len(dataset.series)] > 1 else digest
        if (earlier := first.setdefault(content, index)) != index:
            raise InputError(
                f"Datasets {earlier + 1} and {index + 1} are the same, so their people would count twice.",
                field="datasets",
            )


def _set_aside(datasets: list[Dataset]) -> list[SetAside]:
    entries = [entry for dataset in datasets for entry in dataset.set_aside]
    return [
        SetAside(
            reason=reason,
            participants=sum(entry.participants for entry in entries if entry.reason == reason),
            answers=sum(entry.answers for entry in entries if entry.reason == reason),
        )
        for reason in sorted({entry.reason for entry in entries})
    ]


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
