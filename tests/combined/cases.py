"""The reference cases, and fits of small tables."""

import json
import time
from functools import cache

from demandpool.combined.spec import CombinedSpec
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.plain_table import read_table
from tests.reference import REFERENCE
from tests.reference.simulate import TRIALS, simulated
from tests.support import shared

BY_ARM = {"intercept": False, "categorical": ["trt"]}
EPILEPSY = {"family": "poisson", "outcome": "seizures", "fixed": ["trt", "trt:week"], **BY_ARM}
TOENAIL = {"family": "binomial", "outcome": "y", "fixed": ["trt", "trt:month"], **BY_ARM}
SPECS = {
    "asthma": {"family": "weibull", "outcome": "time", "event": "event", "fixed": ["drug"]},
    "embryos_binomial": {"family": "binomial", "outcome": "embryos", "trials": "cultured", "fixed": ["period2"]},
    "embryos_count": {"family": "poisson", "outcome": "oocytes", "fixed": ["period2"]},
    "epilepsy_faught": EPILEPSY,
    "epilepsy_faught_slope": EPILEPSY | {"slope": "week"},
    "epilepsy_thall_vail": {
        "family": "poisson",
        "outcome": "seizures",
        "fixed": ["lbase", "trt", "lage", "V4", "lbase:trt"],
    },
    "toenail": TOENAIL,
    "toenail_reversed": TOENAIL | {"success": 0},
}


def table(content, name="trial", **mapping):
    """From text, bytes or a data frame."""
    content = content.write_csv() if hasattr(content, "write_csv") else content
    return read_table(content.encode() if isinstance(content, str) else content, Mapping(**mapping), name)[0]


def fit(*contents, **spec):
    from demandpool.combined import job as combined
    from demandpool.job import Context

    datasets = [table(content) for content in contents]
    return combined.run(Context(CombinedSpec(**spec), lambda: datasets, lambda *_: None, time.time() + 900), {})


def reference(case, model):
    """What another program gives for a simulated case, or for a public one."""
    if case in TRIALS:
        return json.loads((REFERENCE / f"results/{case}.{model}.json").read_text())
    return json.loads(shared(f"reference/combined/{case}.{model}.agh.json").read_text())


def public(case):
    return shared(f"data/combined/{reference(case, 'glmm')['data']}").read_bytes()


@cache
def reference_fit(case, **changes):
    if case in TRIALS:
        spec = simulated(**TRIALS[case])[1] | {"slope": "week" if "slope_sd" in TRIALS[case] else None}
        return fit((REFERENCE / f"data/{case}.csv").read_bytes(), **spec | changes)
    return fit(public(case), **SPECS[case] | changes)


def parameters(outcome, field="parameters"):
    return {row["term"] or row["name"]: row for row in outcome.result[field]}
