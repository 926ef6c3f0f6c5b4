"""Stored formats. What an earlier release wrote is brought up to date here, as it is opened, and nowhere else.

To change a format, append a step that edits the last format into the new one. Its number follows from the list.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from pydantic_core import from_json, to_json

from demandpool.errors import InputError
from demandpool.types import Floats

Json = dict[str, Any]


def _add_what_0_1_lacked(result: Json) -> None:
    if result["kind"] == "demand":
        result |= {"heterogeneity": [], "prior_sensitivity": []}
        result |= dict.fromkeys(["checks", "outliers", "loo", "answers_hash"])


def _keep_the_exponential_model(result: Json) -> None:
    spec = result["spec"]
    if result["kind"] in ("demand", "two_step", "sensitivity"):
        spec |= {"shape": 1, "robust": False}
    elif result["kind"] == "simulation":
        spec["robust"] = False
        (spec["truth"] or spec["calibrate"])["shape"] = 1


def _count_tasks(result: Json) -> None:
    """Fits took one task of each person, and did not count the others."""
    if "ledger" in result and result["kind"] != "combined":
        ledger = result["ledger"]
        for counts in (ledger["sent"], ledger["used"], *ledger["left_out"]):
            counts["tasks"] = counts["participants"] if counts is ledger["used"] else None
    if result["kind"] in ("demand", "two_step"):
        _give_each_person_one_task(result["studies"])
    if result["kind"] == "demand" and result["outliers"]:
        _give_each_person_one_task([result["outliers"]])
    if result["kind"] == "sensitivity":
        _give_each_person_one_task(result["variations"])
    if result["kind"] == "classic":
        _give_each_person_one_task([*result["groups"], *result["unfitted"]])
        result |= {"tests": [], "groups": [each | {"condition": None} for each in result["groups"]]}


def _give_each_person_one_task(counts: list[Json]) -> None:
    for each in counts:
        each["tasks"] = each["participants"]


def _count_the_models_tasks(header: Json, arrays: dict[str, Floats]) -> None:
    _give_each_person_one_task(header["model"]["studies"])


def _add_what_0_2_lacked(result: Json) -> None:
    _keep_the_exponential_model(result)
    if result["kind"] == "demand" and result["checks"]:
        result["checks"] |= {"together": None, "subgroups": []}
        for study in result["checks"]["studies"]:
            study |= {"mean_consumption": None, "missed_steps": []}


def _part_variables_from_terms(header: Json, arrays: dict[str, Floats]) -> None:
    """Each term was one covariate's number or level, and also described that covariate."""
    variables: dict[str, Json] = {}
    for term in header["model"]["terms"]:
        name, level = term.pop("covariate"), term.pop("level")
        term["factors"] = [[name, level]]
        if level is None:
            variables[name] = term | {"name": name}
        else:
            variables.setdefault(name, {"name": name, "levels": [term["reference"]]})["levels"].append(level)
    header["model"]["variables"] = list(variables.values())


def _add_a_shape_and_shared_effects(header: Json, arrays: dict[str, Floats]) -> None:
    header["model"]["shape"] = 1
    arrays["draws/shape"] = np.ones_like(arrays["draws/sigma"])
    arrays["draws/person_covariance"] = np.zeros_like(arrays["draws/covariance"])


# Each takes a result of any kind. A new field of a spec whose default is not what old fits did is set here.
RESULT_STEPS: list[Callable[[Json], None]] = [_add_what_0_1_lacked, _add_what_0_2_lacked, _count_tasks]
# Each takes a demand posterior's header and its arrays.
POSTERIOR_STEPS: list[Callable[[Json, dict[str, Floats]], None]] = [
    _add_a_shape_and_shared_effects,
    _count_the_models_tasks,
    _part_variables_from_terms,
]
# Each takes all that a combined fit stores for scoring.
COMBINED_STEPS: list[Callable[[Json], None]] = []
RESULT_FORMAT, POSTERIOR_FORMAT = len(RESULT_STEPS) + 1, len(POSTERIOR_STEPS) + 1
COMBINED_FORMAT = len(COMBINED_STEPS) + 1


def _apply(steps: Sequence[Callable[..., None]], number: int, what: str, *stored: Any) -> None:
    if not 1 <= number <= len(steps) + 1:
        raise InputError(
            f"This fit's {what} has format {number}, and this demandpool reads up to {len(steps) + 1}. Upgrade it."
        )
    for step in steps[number - 1 :]:
        step(*stored)


def made_by_0_1(versions: dict[str, str]) -> bool:
    """No upgrade can give such a fit its checks, comparisons or participants: they need the data."""
    return versions["demandpool"].startswith("0.1.")


def _format_of(result: Json) -> int:
    """The number is among the result's `versions`. Releases 0.1 and 0.2 wrote formats 1 and 2 without saying so."""
    return int(result["versions"].get("result_format", 1 if made_by_0_1(result["versions"]) else 2))


def upgrade_curves(stored: bytes, result: Json) -> bytes:
    """They have the format of the result that was stored with them. Before 3, they did not mark `few_buyers`."""
    if not stored or _format_of(result) >= 3:
        return stored
    found = from_json(stored)
    for curves in found["curves"]:
        stopped = curves["stopped"]["median"] if curves["stopped"] else [None] * len(curves["prices"])
        curves["few_buyers"] = [(share or 0) > 0.9 for share in stopped]
    return to_json(found, indent=1)


def upgrade_result(result: Json) -> Json:
    if (number := _format_of(result)) == RESULT_FORMAT:
        return result
    result = deepcopy(result)
    _apply(RESULT_STEPS, number, "result", result)
    result["versions"]["result_format"] = str(RESULT_FORMAT)
    return result


def upgrade_posterior(header: Json, arrays: dict[str, Floats]) -> Json:
    """The arrays are changed in place."""
    _apply(POSTERIOR_STEPS, header["format"], "posterior", header, arrays)
    return header | {"format": POSTERIOR_FORMAT}


def upgrade_combined(stored: Json) -> Json:
    _apply(COMBINED_STEPS, stored["format"], "combined model", stored)
    return stored | {"format": COMBINED_FORMAT}
