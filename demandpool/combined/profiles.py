"""The imagined subjects whose marginal moments a fit reports when the spec names none."""

from itertools import islice, product

import numpy as np

from demandpool.combined.coding import CheckedColumns, Coding
from demandpool.combined.rows import Rows
from demandpool.combined.spec import Cell, Record
from demandpool.types import Floats

MOST_PROFILES, MOST_OCCASIONS = 8, 5


def default_profiles(coding: Coding, cells: CheckedColumns, rows: Rows) -> list[list[Record]]:
    """One for each group of subjects, followed along the first column that changes within a subject."""
    spec = coding.spec
    usual: Record = {name: 1.0 for name in (spec.exposure, spec.trials) if name}
    if spec.trials:
        usual[spec.trials] = float(np.round(np.median(rows.outcomes.trials)))
    groups: dict[str, list[Cell]] = {}
    occasions: list[Record] = []
    for name in sorted(coding.predictors, key=lambda name: name != spec.slope):
        values: list[Cell]
        if name in coding.levels:
            values = [*coding.levels[name]]
            usual[name], discrete = values[0], True
        else:
            numbers = cells.numbers(name)
            distinct = np.unique(numbers)
            discrete = len(distinct) == 2
            if len(distinct) > MOST_OCCASIONS:
                distinct = np.unique(np.quantile(numbers, np.linspace(0.1, 0.9, MOST_OCCASIONS), method="nearest"))
            values = [float(f"{value:.6g}") for value in distinct]
            usual.setdefault(name, values[0] if discrete else _rounded_mean(numbers))
        column = cells.columns[name]
        steady = column.equals(column.gather(rows.first[rows.subject]))
        if not (occasions or steady):
            occasions = [{name: value} for value in values[:MOST_OCCASIONS]]
        elif discrete and steady:
            groups[name] = values
    return [
        [usual | dict(zip(groups, levels, strict=True)) | occasion for occasion in occasions or [{}, {}]]
        for levels in islice(product(*groups.values()), MOST_PROFILES)
    ]


def _rounded_mean(numbers: Floats) -> float:
    """A centred column's is 0, not its rounding error."""
    return float(f"{numbers.mean():.6g}") if abs(numbers.mean()) > 1e-6 * numbers.std() else 0.0
