"""A posterior as the NetCDF file that ArviZ reads."""

from collections import defaultdict
from typing import Any

import numpy as np

from demandpool.data.covariates import PARTS
from demandpool.demand.model.naming import named_parameters
from demandpool.demand.results.posterior import Posterior
from demandpool.summaries import Named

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
    from arviz_base import from_dict  # slow to load

    variables: dict[str, list[Named]] = defaultdict(list)
    for parameter in named_parameters(posterior.model, posterior.draws):
        if not parameter.name.startswith("Sigma"):
            variables[parameter.name + ("" if parameter.study is None else "_study")].append(parameter)

    draws = {"Sigma": posterior.draws.covariance}
    if posterior.model.repeated:
        draws["Sigma_person"] = posterior.draws.person_covariance
    dimensions = {name: ["effect", "other_effect"] for name in draws}
    labels: dict[str, list[str]] = {"effect": list(PARTS), "other_effect": list(PARTS)}
    for name, entries in variables.items():
        if entries[0].study is None and entries[0].term is None:
            draws[name] = entries[0].values
            continue
        dimension = f"{name}_term" if entries[0].study is None else "study"
        draws[name], dimensions[name] = np.column_stack([entry.values for entry in entries]), [dimension]
        labels[dimension] = [entry.study or entry.term or "" for entry in entries]
    draws = {name: values for name, values in draws.items() if posterior.model.estimates(name)}
    by_chain = {name: np.stack(np.split(values, posterior.header.chains)) for name, values in draws.items()}
    statistics = {name: posterior.statistics[stan_name] for stan_name, name in STATISTICS.items()}
    groups: dict[str, Any] = {
        "posterior": by_chain,
        "sample_stats": statistics | {"diverging": statistics["diverging"] > 0},
    }
    tree = from_dict(groups, dims=dimensions, coords=labels, sample_dims=["chain", "draw"], index_origin=0)
    for group in tree.children.values():
        group.attrs = {"inference_library": "demandpool"}  # and no date, so that a fit always gives the same bytes
    return bytes(tree.to_netcdf(engine="h5netcdf"))
