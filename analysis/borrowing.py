"""What a fit may ask of another lab's dataset, so that its results single nobody out."""

import numpy as np

from analysis.dataset import Dataset
from analysis.errors import InputError
from analysis.labels import find
from analysis.observed import observe
from analysis.sample import Sample
from analysis.types import Floats, Ints

FEWEST_BORROWED = 10


def refuse_borrowed(datasets: list[Dataset]) -> None:
    for index, dataset in enumerate(datasets):
        if dataset.borrowed:
            raise InputError("Another lab lent this dataset for pooled demand fits only.", field=f"datasets.{index}")


def refuse_filters(datasets: list[Dataset], columns: list[str]) -> None:
    for dataset in (dataset for dataset in datasets if dataset.borrowed):
        for name in columns:
            if not find(name, ["study", *dataset.conditions]):
                raise InputError(
                    "With another lab's dataset, `where` may choose only studies and conditions.",
                    field=f"spec.where.{name}",
                )


def refuse_small_groups(datasets: list[Dataset], sample: Sample, screened: bool = False) -> None:
    """Every study, and every level of a covariate, must hold none of the borrowed people or enough of them."""
    borrowed = sample.roster["dataset"].is_in([at for at, each in enumerate(datasets) if each.borrowed]).to_numpy()
    if not borrowed.any():
        return
    people, model = sample.people[borrowed], sample.model
    groups: dict[str, Floats | Ints] = {"a study": people.study}
    for name in model.levels():
        groups[f"a level of {name!r}"] = people.covariates[:, [term.covariate == name for term in model.terms]]
    if screened:
        groups["those who pass or fail screening"] = observe(sample.roster)["systematic"].to_numpy()[borrowed]
    for what, values in groups.items():
        if np.unique(values, axis=0, return_counts=True)[1].min() < FEWEST_BORROWED:
            raise InputError(
                f"Fewer than {FEWEST_BORROWED} of another lab's people would make up {what}, "
                "which could show what one of them answered.",
                field="spec",
            )
