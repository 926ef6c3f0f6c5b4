"""A posterior as the NetCDF file that ArviZ reads."""

import io
from collections import defaultdict

import h5netcdf
import h5py
import numpy as np

from demandpool.data.covariates import PARTS
from demandpool.demand.model.naming import Named, named_parameters
from demandpool.demand.results.posterior import Posterior
from demandpool.types import Floats

# Stan's names for the sampler's statistics, and ArviZ's.
STATISTICS = {
    "lp__": "lp",
    "accept_stat__": "acceptance_rate",
    "stepsize__": "step_size",
    "treedepth__": "tree_depth",
    "n_leapfrog__": "n_steps",
    "divergent__": "diverging",
    "energy__": "energy",
}


def to_netcdf(posterior: Posterior) -> bytes:
    chains = posterior.header.chains
    variables: dict[str, list[Named]] = defaultdict(list)
    for parameter in named_parameters(posterior.model, posterior.draws):
        if not parameter.name.startswith("Sigma"):
            variables[parameter.name + ("" if parameter.study is None else "_study")].append(parameter)

    buffer = io.BytesIO()
    with h5netcdf.File(buffer, "w") as file:
        draws, statistics = file.create_group("posterior"), file.create_group("sample_stats")
        for group in (draws, statistics):
            group.attrs["inference_library"] = "demandpool"
            for name, size in {"chain": chains, "draw": len(posterior.draws) // chains}.items():
                group.dimensions[name] = size
                group.create_variable(name, (name,), data=np.arange(size))

        def add(name: str, values: Floats, **labels: list[str]) -> None:
            for dimension, names in labels.items():
                if dimension not in draws.dimensions:
                    draws.dimensions[dimension] = len(names)
                    draws.create_variable(dimension, (dimension,), h5py.string_dtype(), data=np.array(names, object))
            draws.create_variable(name, ("chain", "draw", *labels), data=values.reshape(chains, -1, *values.shape[1:]))

        for name, entries in variables.items():
            stacked, first = np.column_stack([entry.values for entry in entries]), entries[0]
            if first.study is not None:
                add(name, stacked, study=[entry.study or "" for entry in entries])
            elif first.term is not None:
                add(name, stacked, **{f"{name}_term": [entry.term or "" for entry in entries]})
            else:
                add(name, first.values)
        add("Sigma", posterior.draws.covariance, effect=list(PARTS), other_effect=list(PARTS))

        for stan_name, name in STATISTICS.items():
            values = posterior.statistics[stan_name]
            stored = statistics.create_variable(
                name, ("chain", "draw"), data=values.astype(np.int8) if name == "diverging" else values
            )
            if name == "diverging":
                stored.attrs["dtype"] = "bool"  # how xarray writes booleans
    return buffer.getvalue()
