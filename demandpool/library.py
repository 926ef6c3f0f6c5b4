"""The functions of `import demandpool`. The command line is built on the same steps."""

import os
import sys
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from demandpool.bundle import Source
from demandpool.data.named import without_ids
from demandpool.demand.model import simulate as simulation
from demandpool.demand.model.truth import Truth
from demandpool.demand.results import comparison
from demandpool.errors import InputError, validated
from demandpool.finished import Fit
from demandpool.folder import read_folder
from demandpool.inputs import Data, Readable, read, show_notes
from demandpool.job import Context
from demandpool.locations import EXAMPLES
from demandpool.registry import ANALYSES, any_spec, refuse_early
from demandpool.running import run_locally
from demandpool.stan.build import build_usual
from demandpool_client.asking import show_progress
from demandpool_client.errors import Json
from demandpool_client.frames import FilePath, Frame, frame_of, plain


def fit(
    data: "Readable | Data | Sequence[Readable | Data] | None" = None,
    mapping: Json | None = None,
    *,
    progress: bool = True,
    allow_unconverged: bool = False,
    **spec: Any,
) -> Fit:
    """Fit data in this process, with no server. An interrupt stops it, and leaves no process behind.

    Parameters
    ----------
    data
        What `read` takes or gives, or a list of those to pool. None for a simulation study.
    mapping
        As in `read`, for all the data that are not read yet.
    progress
        Show a bar, and any notes on how the data were read, on standard error.
    allow_unconverged
        Give the estimates of a fit that did not converge, with a warning, in place of raising UnconvergedError.
    **spec
        The spec's fields, such as `kind` and `covariates`.

    Examples
    --------
    >>> classic = fit(simulate(), kind="classic", k=2, progress=False)
    >>> classic.status, len(classic.participants())
    ('succeeded', 300)
    """
    wanted = validated(any_spec(), plain(spec), "spec")
    kind = ANALYSES[wanted.kind].dataset_kind or "purchase_task"
    if data is None:
        data = []
    several: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    if mapping and several and all(isinstance(each, Data) for each in several):
        raise InputError("These data are read already. Give the mapping to `read`.", field="mapping")
    files = []
    for number, each in enumerate(several, start=1):
        # Frames that name no study would otherwise all be one.
        name = f"data {number}" if len(several) > 1 and not isinstance(each, str | os.PathLike) else None
        files.append(each if isinstance(each, Data) else read(each, mapping, name, kind))
    if progress:
        show_notes(files)
    refuse_early(wanted, [file.dataset for file in files])
    return run(wanted, files, progress, allow_unconverged)


def run(spec: Any, files: list[Data], progress: bool, allow_unconverged: bool) -> Fit:
    """Once the spec has passed its early refusals."""
    if ANALYSES[spec.kind].samples_demand:
        build_usual()  # before the deadline's clock starts
    datasets = [file.dataset for file in files]
    spec = without_ids(spec, datasets)
    show = lru_cache(1)(show_progress) if progress else lambda *_: None  # only changes, to spare a notebook's output
    deadline = time.time() + spec.deadline_seconds
    try:
        outcome = run_locally(
            Context(spec, lambda: datasets, lambda stage, share: show(stage, int(100 * share)), deadline)
        )
        show("succeeded" if outcome.converged else "unconverged", 100)
    finally:
        if progress:
            print(file=sys.stderr)
    sources = [
        Source(name=file.intake.read.name, mapping=file.intake.read.mapping, digest=file.dataset.digest())
        for file in files
    ]
    paths = [file.path for file in files if file.path]
    return Fit.of(outcome, sources=sources, datasets=datasets, data_files=paths, allow_unconverged=allow_unconverged)


def load(folder: FilePath, allow_unconverged: bool = False) -> Fit:
    """Open a fit that `Fit.save` or `demandpool fit --out` wrote, in this release or an earlier one.

    Parameters
    ----------
    folder
        Where it was written.
    allow_unconverged
        As in `fit`.

    Examples
    --------
    >>> load(fit(simulate(), kind="classic", progress=False).save("results")).result()["kind"]
    'classic'
    """
    return read_folder(Path(folder).expanduser(), allow_unconverged)


def compare(*fits: Fit, **named: Fit) -> Frame:
    """Rank demand fits of the same answers by leave-one-participant-out cross-validation.

    Parameters
    ----------
    *fits, **named
        Two or more. Each is called by its keyword, or else by its place: "1", "2" and so on.

    Returns
    -------
    DataFrame
        The best first. ``attrs["statements"]`` says in words whether the data tell them apart.

    Examples
    --------
    >>> data = simulate()
    >>> ranking = compare(plain=fit(data, progress=False), by_sex=fit(data, covariates=["male"], progress=False))
    >>> sorted(ranking["fit"]), ranking["elpd_difference"].max().item()
    (['by_sex', 'plain'], 0.0)
    """
    pairs = [*((str(number), each) for number, each in enumerate(fits, start=1)), *named.items()]
    for name, each in pairs:
        if not isinstance(each, Fit):
            raise InputError(f"Fit {name} is a {type(each).__name__}. Give fits from `fit` or `load`, one by one.")
        each.result()  # which withholds an unconverged fit, or warns of it
    return frame_of(rank(pairs).model_dump(mode="json"))


def rank(fits: list[tuple[str, Fit]]) -> comparison.Ranking:
    if len(fits) < 2:
        raise InputError("Give two or more fits.")
    for name, each in fits:
        if not each.analysis.comparable:
            raise InputError(f"Fit {name} is a {each.analysis.kind} fit, and those cannot be compared.")
    return comparison.compare(
        [
            comparison.Candidate(name, each.parsed, np.array([person["elpd"] for person in each.people], float))
            for name, each in fits
        ]
    )


def simulate(truth: Json | FilePath = EXAMPLES / "truth.json", **changes: Any) -> Frame:
    """Purchase-task data with known true values, in long form.

    Parameters
    ----------
    truth
        The design and the true values, as a dictionary or a JSON file. By default, the example's.
    **changes
        Fields to replace, such as `seed`.

    Examples
    --------
    >>> list(simulate(seed=2).columns)
    ['study', 'id', 'price', 'consumption', 'male']
    """
    import pandas as pd

    if not isinstance(truth, dict):
        truth = validated(Json, Path(truth).expanduser().read_text("utf-8-sig"), "truth")
    table = simulation.simulate(validated(Truth, plain(truth | changes)))[0]
    return pd.DataFrame(table.to_dict(as_series=False))
