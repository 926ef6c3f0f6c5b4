"""A methods paragraph, written from the spec that a fit recorded."""

from collections.abc import Iterator

from demandpool.classic.spec import FEWEST_IN_A_GROUP, ClassicResult
from demandpool.combined.results import CombinedResult
from demandpool.data.choice import Choice, Match
from demandpool.data.covariates import Covariate
from demandpool.demand.model.spec import DemandOptions
from demandpool.demand.results.schema import DemandResult
from demandpool.kinds import Result
from demandpool.labels import as_label, counted
from demandpool.meta.sensitivity import SensitivityResult
from demandpool.meta.two_step import TwoStepResult
from demandpool.report.figures.wording import joined, percent
from demandpool.simulation.summary import SimulationResult

AFTER_FIRST_ZERO = {
    "drop_answers": "Answers after a participant's first zero were left out.",
    "exclude_person": "Participants who bought again after a zero were excluded.",
    "stop_after_last_purchase": "Participants were taken to have stopped after their last purchase.",
}
EQUATIONS = {
    "exponential": "Hursh and Silberberg's exponential equation, which leaves out zeros,",
    "exponentiated": "The exponentiated equation of Koffarnus and colleagues",
    "simplified": "The simplified exponential equation, which has no k,",
}
CHOICES_OF_K = {
    "range": "set from the range of the means",
    "shared": "fitted, as one value for all",
    "fitted": "fitted for each curve",
}
FAMILIES = {"poisson": "Poisson", "weibull": "Weibull", "binomial": "binomial"}


def methods(result: Result) -> str:
    match result:
        case ClassicResult():
            sentences = [*_data(result), *_classic(result)]
        case CombinedResult():
            sentences = list(_combined(result))
        case SimulationResult():
            sentences = list(_simulation(result))
        case _:
            sentences = [*_data(result), AFTER_FIRST_ZERO[result.spec.after_first_zero], *_model(result)]
            sentences += _estimation(result)
    stan = None if isinstance(result, CombinedResult) and result.method == "ml" else result.versions.get("cmdstan")
    software = f"The analysis used demandpool {result.versions['demandpool']}" + f" and CmdStan {stan}" * bool(stan)
    seeded = not isinstance(result, ClassicResult)
    return " ".join([*sentences, software + f", with random seed {result.spec.seed}" * seeded + "."])


def _match(name: str, match: Match) -> str:
    tests = [
        " or ".join(map(as_label, value)) if test == "one_of" else f"{test.replace('_', ' ')} {as_label(value)}"
        for test, value in match.model_dump(exclude_none=True).items()
    ]
    return f"{name} was {' and '.join(tests)}"


def _filter(where: dict[str, Match]) -> Iterator[str]:
    if where:
        yield f"Only data in which {joined(_match(*each) for each in where.items())} were used."


def _data(result: DemandResult | TwoStepResult | SensitivityResult | ClassicResult) -> Iterator[str]:
    sent, used, spec = result.ledger.sent, result.ledger.used, result.spec
    studies = f" in {counted(len(found), 'study', 'studies')}" if (found := getattr(result, "studies", [])) else ""
    start = "Before screening, we had" if isinstance(result, SensitivityResult) else "We analysed"
    yield (
        f"{start} {counted(used.answers, 'purchase-task answer')} from {counted(used.participants, 'participant')}"
        f"{studies}{f', of {sent.participants:,} in the data' * (sent.participants > used.participants)}."
    )
    yield from _choice(spec)


def _choice(spec: Choice) -> Iterator[str]:
    yield from _filter(spec.where)
    if spec.max_price:
        yield f"Answers at prices above {spec.max_price:g} were left out."
    fate = "excluded" if spec.screening == "exclude" else "kept"
    yield f"Participants who failed Stein's criteria for systematic responding were {fate}."


def _covariate(covariate: Covariate) -> str:
    details = [f"1 where {_match(covariate.column or covariate.name, covariate.when)}"] if covariate.when else []
    details += ["a study-level value"] * (covariate.by_study is not None)
    details += [f"reference level {as_label(covariate.reference)}"] if covariate.reference is not None else []
    return f"{covariate.name} ({'; '.join([*details, f'acting on {joined(covariate.on)}'])})"


def _model(result: DemandResult | TwoStepResult | SensitivityResult) -> Iterator[str]:
    spec, knots = result.spec, result.spec.knots or []
    bends = f" with {'knots' if len(knots) > 1 else 'a knot'} at {joined(f'{knot:.3g}' for knot in knots)}" * bool(
        knots
    )
    shape = f"{'piecewise ' * bool(knots)}linear in log(price + {spec.price_shift or 0:g}){bends}"
    yield "We fitted a Bayesian hierarchical two-part model of demand."
    if spec.hazard:
        yield f"Stopping followed a logistic hazard at each price asked, with log odds {shape}."
    else:
        yield (
            "Each participant had a latent breakpoint, known to lie between their last purchase and their first zero; "
            f"the probit of having stopped was {shape}."
        )
    yield (
        "Until a participant stopped, log consumption at price p was log Q0 + delta (exp(\N{MINUS SIGN}alpha p) "
        "\N{MINUS SIGN} 1), with normal errors. Participants had three correlated normal effects, on stopping, "
        f"log intensity (Q0) and {'log alpha' if spec.alpha_link == 'log' else 'alpha'}."
    )
    if isinstance(result, TwoStepResult) or any(each.name.startswith("tau_") for each in result.parameters):
        delta = "as was delta" if spec.delta_by_study else "and delta was common to all studies"
        yield f"Each study's stopping, intensity and alpha parameters were normal around the population's, {delta}."
    if spec.covariates:
        centred = " Numeric covariates were centred." * spec.standardise_covariates
        yield f"The model included {joined(map(_covariate, spec.covariates))}.{centred}"
    yield _priors(spec)


def _priors(spec: DemandOptions) -> str:
    """A recorded spec does not say which priors the user set, so the preset is only named as the starting point."""
    return f"Priors, listed in the full specification, were the {spec.preset} preset's unless set otherwise."


def _estimation(result: DemandResult | TwoStepResult | SensitivityResult) -> Iterator[str]:
    if isinstance(result, DemandResult):
        found = result.diagnostics
        effects = "sampled directly" if found.method == "direct" else "integrated out numerically"
        yield (
            f"We drew {found.draws:,} posterior samples in {found.chains} chains by Hamiltonian Monte Carlo, "
            f"with the participants' effects {effects}."
        )
    elif isinstance(result, TwoStepResult):
        estimator = {"reml": "REML", "dersimonian_laird": "DerSimonian-Laird"}[result.spec.estimator]
        yield (
            "We also fitted each study alone and pooled the estimates, with indices on the log scale, by "
            f"random-effects meta-analysis ({estimator}{', with Hartung-Knapp intervals' * result.spec.hartung_knapp})."
        )
    else:
        changes = {
            "without_study": "without each study in turn",
            "without_unsystematic": "without those who failed screening",
            "with_unsystematic": "with those who failed screening",
        }
        yield f"We refitted the model {joined(dict.fromkeys(changes[each.change] for each in result.variations))}."
    yield (
        "Convergence required R-hat of at most 1.01, effective sample sizes of at least 400, at most 1 divergent "
        "draw in 1,000 and accurate integration; "
        f"the fit {'met' if result.diagnostics.converged else 'DID NOT MEET'} these criteria."
    )
    computed = "Curves and indices" if isinstance(result, DemandResult) else "Indices"
    level = percent(result.spec.interval)
    pooled = f", but for pooled two-step estimates, which have {level} confidence intervals"
    yield (
        f"{computed} were computed for each draw. Estimates are posterior medians with {level} equal-tailed "
        f"credible intervals{pooled * isinstance(result, TwoStepResult)}."
    )


def _classic(result: ClassicResult) -> Iterator[str]:
    spec = result.spec
    groups = f"each level of {spec.group_by}" if spec.group_by else "each study"
    yield (
        f"{EQUATIONS[spec.equation]} was fitted by least squares to each participant, and to the means and the pooled "
        f"answers of {groups} that had at least {FEWEST_IN_A_GROUP} participants. Means were at the prices that all of "
        "a group's studies asked."
    )
    if spec.equation != "simplified":
        value = f" ({result.k:.3g})" if result.k is not None else ""
        yield f"The span k was {CHOICES_OF_K[spec.k] + value if isinstance(spec.k, str) else f'fixed at {spec.k:g}'}."


def _combined(result: CombinedResult) -> Iterator[str]:
    spec, used = result.spec, result.ledger.used
    terms = joined(term if isinstance(term, str) else ":".join(term) for term in spec.fixed)
    yield f"We analysed {counted(used.rows, 'observation')} of {spec.outcome} from {counted(used.subjects, 'subject')}."
    yield from spec.coding_notes
    yield from _filter(spec.where)
    parts = [f"fixed effects of {terms}"] * bool(terms)
    parts += [f"a normal intercept{f' and slope on {spec.slope}' * bool(spec.slope)} for each subject"] * spec.normal
    parts += [f"a {'beta' if spec.family == 'binomial' else 'gamma'} effect for each observation"] * spec.conjugate
    roles = {"exposure": spec.exposure, "the event indicator": spec.event, "the number of trials": spec.trials}
    parts += [f"{column} as {role}" for role, column in roles.items() if column]
    yield f"We fitted a {FAMILIES[spec.family]} model{f' with {joined(parts)}' * bool(parts)}."
    if spec.phi is not None:
        yield f"The beta effect's phi was fixed at {spec.phi:g}."
    if chains := result.diagnostics.sampler:
        yield (
            f"We drew {chains.draws:,} posterior samples in {chains.chains} chains by Hamiltonian Monte Carlo, "
            "with the priors that the full specification lists, and report posterior medians."
        )
    else:
        quadrature = ", with normal effects integrated out by quadrature" * spec.normal
        yield f"Estimation was by maximum likelihood{quadrature}."
        if result.on_boundary:
            yield f"The likelihood had no interior maximum, and the estimates are those of the {result.model} model."
    if not result.diagnostics.converged:
        yield "The fit DID NOT converge."
    yield f"Outliers were flagged at a familywise level of {spec.outlier_level:g}, by Holm's method."


def _simulation(result: SimulationResult) -> Iterator[str]:
    spec, studies = result.spec, result.spec.design.studies
    source = "fixed true values" if spec.truth else "true values drawn anew from the priors"
    yield (
        f"We simulated {spec.replicates:,} data sets from the {spec.design.preset} demand model with {source}, "
        f"each of {counted(sum(each.participants for each in studies), 'participant')} in "
        f"{counted(len(studies), 'study', 'studies')}, and fitted each with the model that made it. We report the bias "
        f"of the posterior mean and the coverage of {percent(spec.interval)} credible intervals, over all fits that "
        "gave draws, with Monte Carlo standard errors."
    )
