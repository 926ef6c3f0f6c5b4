"""The reference cases, and fits of small tables."""

import json
import time
from functools import cache

from analysis.combined.spec import CombinedSpec
from analysis.intake.mapping import Mapping
from analysis.intake.plain_table import read_table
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
    from jobs import combined
    from jobs.kind import Context

    datasets = [table(content) for content in contents]
    return combined.run(Context(CombinedSpec(**spec), lambda: datasets, lambda *_: None, time.time() + 900), {})


def reference(name):
    return json.loads(shared(f"reference/combined/{name}.json").read_text())


def public(case):
    return shared(f"data/combined/{reference(f'{case}.glmm.agh')['data']}").read_bytes()


@cache
def public_fit(case, **changes):
    return fit(public(case), **SPECS[case] | changes)


def parameters(outcome, field="parameters"):
    return {row["term"] or row["name"]: row for row in outcome.result[field]}
