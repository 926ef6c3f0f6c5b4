"""The methods paragraph of a demand fit, written from the spec that it recorded. Refits share most of it."""

from collections.abc import Iterator, Sequence
from typing import Any

from demandpool.data.choice import Choice
from demandpool.data.covariates import Covariate
from demandpool.data.ledger import Ledger
from demandpool.demand.model.spec import DemandOptions
from demandpool.demand.model.structure import Study
from demandpool.demand.results.schema import DemandResult
from demandpool.labels import as_label, counted
from demandpool.report.cleaning import cleaning_sentences
from demandpool.report.wording import MINUS, filter_sentences, joined, match_in_words, percent, software

STOPPING = {
    "hazard": "Stopping followed a logistic hazard at each price asked, with log odds",
    "breakpoint": "Each {whole} had a latent breakpoint, known to lie between the last purchase and the next "
    "price answered; the probit of having stopped was",
}
AFTER_FIRST_ZERO = {
    "drop_answers": "Answers after a {whole}'s first zero were left out.",
    "exclude_person": "Any {whole} with a purchase after a zero was excluded.",
    "stop_after_last_purchase": "Participants were taken to have stopped after their last purchase. Earlier zeros "
    "were left out of the model, and counted as 0 in observed means.",
}
SHARED_EFFECTS = (
    "Each effect on a task was the sum of a part that all of that participant's tasks shared and a part of the task's "
    "own, with a covariance matrix for each part. Test-retest reliability is the shared part's share of the variance. "
    "Participants contributed whichever tasks they had, and missing tasks were taken to be missing at random."
)
WIDENED = (
    "Because answers need not follow the model, intervals were widened in each direction in which a sandwich "
    "estimate from participants' scores exceeded the model's own variance."
)
ANCHORED = (
    "{} were anchored to the answers: the gap between the "
    "observed and the modelled value, smoothed over prices and shrunk by its sampling error, was added to the model's."
)


def methods(result: DemandResult) -> Iterator[str]:
    found = result.diagnostics
    effects = "sampled directly" if found.method == "direct" else "integrated out numerically"
    whose = "the participants' effects"
    if result.ledger.used.repeated:
        whose = "the participants' shared effects sampled and each task's own"
    yield from data_sentences(result.ledger, result.spec, result.studies)
    yield from model_sentences(result.spec, any(each.name.startswith("tau_") for each in result.parameters))
    yield (
        f"We drew {found.draws:,} posterior samples in {found.chains} chains by Hamiltonian Monte Carlo, "
        f"with {whose} {effects}."
    )
    yield from closing_sentences(result, "Curves and indices")


def data_sentences(
    ledger: Ledger, spec: Choice, studies: Sequence[Study] = (), start: str = "We analysed"
) -> Iterator[str]:
    sent, used = ledger.sent, ledger.used
    tasks = f"{used.tasks:,} tasks of " if used.repeated else ""
    people = counted(used.participants, "participant")
    sentence = f"{start} {counted(used.answers, 'purchase-task answer')} from {tasks}{people}"
    if studies:
        sentence += f" in {counted(len(studies), 'study', 'studies')}"
    if sent.participants > used.participants:
        sentence += f", of {sent.participants:,} {'participants ' if tasks else ''}in the data"
    yield f"{sentence}."
    yield from filter_sentences(spec.where)
    if spec.max_price:
        yield f"Answers at prices above {spec.max_price:g} were left out."
    yield from cleaning_sentences(ledger, spec)


def _covariate(covariate: Covariate) -> str:
    details = (
        [f"1 where {match_in_words(covariate.column or covariate.name, covariate.when)}"] if covariate.when else []
    )
    details += covariate.in_words
    if covariate.by_study is not None:
        details.append("a study-level value")
    details += [f"reference level {as_label(covariate.reference)}"] if covariate.reference is not None else []
    details += [f"{as_label(covariate.if_absent)} in a study without it"] if covariate.if_absent is not None else []
    return f"{covariate.name} ({'; '.join([*details, f'acting on {joined(covariate.on)}'])})"


def model_sentences(spec: DemandOptions, studies_vary: bool) -> Iterator[str]:
    stopping = f"linear in log(price + {spec.price_shift or 0:g})"
    if knots := [f"{knot:.3g}" for knot in spec.knots or []]:
        stopping = f"piecewise {stopping} with {'knots' if len(knots) > 1 else 'a knot'} at {joined(knots)}"
    repeated = spec.priors.person_covariance is not None  # a recorded spec has only the priors that were used
    whole = "task" if repeated else "participant"
    yield AFTER_FIRST_ZERO[spec.after_first_zero].format(whole=whole)
    if spec.stopping_only:
        yield "We fitted a Bayesian hierarchical model of stopping alone, in which any purchase was a yes."
    else:
        yield "We fitted a Bayesian hierarchical two-part model of demand."
    yield f"{STOPPING[spec.cessation].format(whole=whole)} {stopping}."
    if not spec.stopping_only:
        yield _consumption_sentences(spec)
    if repeated:
        yield SHARED_EFFECTS
    if studies_vary and spec.stopping_only:
        yield "Each study's stopping parameters were normal around the population's."
    elif studies_vary:
        delta = "as was delta" if spec.delta_by_study else "and delta was common to all studies"
        yield f"Each study's stopping, intensity and alpha parameters were normal around the population's, {delta}."
    if spec.covariates:
        centred = " Numeric covariates were centred." if spec.standardise_covariates else ""
        yield f"The model included {joined(map(_covariate, spec.covariates))}.{centred}"
    # A recorded spec does not say which priors the user set, so the preset is only named as the starting point.
    yield f"Priors, listed in the full specification, were the {spec.preset} preset's unless set otherwise."
    if spec.robust:
        yield WIDENED
        yield ANCHORED.format(
            "The shares stopped" if spec.stopping_only else "Averages over participants and the median Pmax and Omax"
        )


def _consumption_sentences(spec: DemandOptions) -> str:
    exponent, shape = "alpha p", ""
    if spec.shape != 1:
        exponent = "(alpha p)^shape"
        shape = " and one estimated shape" if spec.estimates_shape else f" and the shape fixed at {spec.shape:g}"
    return (
        f"Until a participant stopped, log consumption at price p was log Q0 + delta (exp({MINUS}{exponent}) "
        f"{MINUS} 1), with normal errors{shape}. Participants had three correlated normal effects, on stopping, "
        f"log intensity (Q0) and {'log alpha' if spec.alpha_link == 'log' else 'alpha'}."
    )


def closing_sentences(result: Any, computed: str, exception: str = "") -> Iterator[str]:
    yield (
        "Convergence required R-hat of at most 1.01, effective sample sizes of at least 400, at most 1 divergent "
        "draw in 1,000 and accurate integration; "
        f"the fit {'met' if result.diagnostics.converged else 'DID NOT MEET'} these criteria."
    )
    yield (
        f"{computed} were computed for each draw. Estimates are posterior medians with "
        f"{percent(result.spec.interval)} equal-tailed credible intervals{exception}."
    )
    yield software(result)
