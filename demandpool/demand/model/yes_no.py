"""A fit of stopping alone, for tasks that ask only whether one would buy.

The sampler is the usual one. No amount enters its likelihood, the parameters of amounts are held still and apart
from stopping, and results leave them out. What remains is an interval-censored probit model of the breakpoint.
"""

import numpy as np

from demandpool.data.ledger import Selection
from demandpool.data.plausibility import yes_no_studies
from demandpool.demand.model.priors import Chain, HalfNormal, LogNormal, Normal, Priors, Scales
from demandpool.demand.model.spec import DemandSpec
from demandpool.errors import InputError, listing

HELD = 0.01  # a prior's SD
NOTE = (
    "This is a fit of stopping alone: any purchase counts as one yes. Mean consumption is the share who buy, and the "
    "market's Pmax is the price that maximises revenue. It says nothing of amounts."
)


def with_stopping_only_settled(spec: DemandSpec, selection: Selection, simulated: bool) -> DemandSpec:
    stopping_only = spec.stopping_only
    if stopping_only is None:
        stopping_only = not simulated and _all_yes_or_no(selection)
    if not stopping_only:
        return spec.model_copy(update={"stopping_only": False})
    if spec.preset != "default" or spec.stopping.depends_on_price_list or spec.alpha_link != "log":
        raise InputError(
            "Yes or no answers get a fit of stopping alone, which needs the default model. "
            "Leave out `preset`, `cessation` and `alpha_link`.",
            field="spec",
        )
    for index, covariate in enumerate(spec.covariates):
        if "stopping" not in covariate.on:
            raise InputError(
                f"In a fit of stopping alone, {covariate.name!r} can act only on stopping.",
                field=f"spec.covariates.{index}.on",
            )
    covariates = [each.model_copy(update={"on": ["stopping"]}) for each in spec.covariates]
    return spec.model_copy(update={"stopping_only": True, "shape": 1.0, "delta_link": "log", "covariates": covariates})


def _all_yes_or_no(selection: Selection) -> bool:
    if selection.answers["quantity"].is_in([0.0, 1.0]).all():
        return True
    if studies := yes_no_studies(selection.roster):
        raise InputError(
            f"The answers of {listing(studies)} are all yes or no (1 or 0), and the other studies have amounts. "
            'To pool them on who buys at all, give "stopping_only": true. If each 1 is an amount, give false.',
            field="spec.stopping_only",
        )
    return False


def with_amounts_held(priors: Priors, scales: Scales) -> Priors:
    """Near where the search for the posterior starts."""
    zero, still = Normal(sd=HELD), HalfNormal(scale=HELD)
    effects = {"log_sd_c": zero, "log_sd_b": zero, "b_on_c": zero, "a_on_c": zero, "a_on_b": zero}
    held = {
        "log_q0": Normal(mean=scales.log_intensity, sd=HELD),
        "log_alpha0": Normal(mean=np.log(scales.alpha), sd=HELD),
        "log_delta": Normal(mean=1, sd=HELD),
        "sigma": LogNormal(log_mean=-1, log_sd=HELD),
        "covariance": Chain(**effects),
        "person_covariance": priors.person_covariance and priors.person_covariance.model_copy(update=effects),
    }
    return priors.model_copy(update=held | dict.fromkeys(["tau_log_q0", "tau_log_alpha0", "tau_log_delta"], still))
