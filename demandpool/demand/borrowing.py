"""What a fit may ask of another lab's dataset, so that its results single nobody out."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from demandpool.data.dataset import Dataset
from demandpool.demand.model.sample import Sample
from demandpool.errors import InputError
from demandpool.labels import find
from demandpool.types import Bools, Floats, Ints

FEWEST_BORROWED, MOST_LEVERAGE = 10, 0.3
UNUSABLE_COVARIATES = (
    "These covariates cannot be used with another lab's dataset: one is missing or malformed, a level has fewer than "
    f"{FEWEST_BORROWED} of its people, or together they single one out. That lab can run the spec to learn which."
)


def refuse_filters(datasets: list[Dataset], columns: list[str]) -> None:
    for dataset in (dataset for dataset in datasets if dataset.borrowed):
        for name in columns:
            if not find(name, ["study", *dataset.conditions]):
                raise InputError(
                    "With another lab's dataset, `where` may choose only studies and conditions.",
                    field=f"spec.where.{name}",
                )


@contextmanager
def naming_no_values(datasets: list[Dataset]) -> Iterator[None]:
    """An error about a covariate lists its values, and even its kind can tell whether anyone has one."""
    try:
        yield
    except InputError as error:
        if any(each.borrowed for each in datasets) and str(error.place.get("field")).startswith("spec.covariates"):
            raise InputError(UNUSABLE_COVARIATES, field="spec.covariates") from None
        raise


def refuse_singling_out(datasets: list[Dataset], sample: Sample, kept: Bools | bool = True) -> None:
    """In a fit of these people, no study and no covariate's effect may rest on a few of the borrowed ones."""
    lent = sample.roster["dataset"].is_in([at for at, each in enumerate(datasets) if each.borrowed]).to_numpy()
    if not (lent & kept).any():
        return
    kept = np.broadcast_to(kept, lent.shape)
    people, lent, model = sample.people[kept], lent[kept], sample.model
    study_of_each = people.study[lent][np.unique(people.person[lent], return_index=True)[1]]
    if np.unique(study_of_each, return_counts=True)[1].min() < FEWEST_BORROWED:
        raise InputError(
            f"An estimate would rest on fewer than {FEWEST_BORROWED} people of another lab's study, "
            "which could show what one of them answered.",
            field="spec",
        )
    borrowed = np.flatnonzero(kept)[lent]
    for names in model.classifications():
        for tasks in sample.cells(names).values():
            if 0 < sample.people[np.intersect1d(tasks, borrowed)].headcount < FEWEST_BORROWED:
                raise InputError(UNUSABLE_COVARIATES, field="spec.covariates")
    from scipy.linalg import orth  # slow to import

    # Covariates that are harmless alone can pick one person out together.
    sizes, centred = np.bincount(people.study)[people.study], people.centred_by_study()
    basis = orth(centred / [term.scale for term in model.terms], rcond=1e-10) if model.terms else centred
    if _has_too_much_leverage(np.c_[sizes**-0.5, basis][lent], people.person[lent]):
        raise InputError(UNUSABLE_COVARIATES, field="spec.covariates")


def _has_too_much_leverage(basis: Floats, person: Ints) -> bool:
    """A person's leverage is the largest eigenvalue of their tasks' block of the hat matrix, so at most its trace."""
    suspects = np.flatnonzero(np.bincount(person, (basis**2).sum(axis=1)) > MOST_LEVERAGE)
    return any(np.linalg.norm(basis[person == each], 2) ** 2 > MOST_LEVERAGE for each in suspects)
