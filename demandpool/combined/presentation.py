"""How a fit of the combined model is shown."""

from collections.abc import Iterator

from demandpool.combined import figures, tables
from demandpool.combined.results import CombinedResult
from demandpool.combined.scoring import SubjectScores
from demandpool.data.transforms import Transformed
from demandpool.labels import counted
from demandpool.report.findings import chains_in_words
from demandpool.report.presentation import Presentation
from demandpool.report.tables import ledger_table, tables_of
from demandpool.report.wording import filter_sentences, joined, software

FAMILIES = {"poisson": "Poisson", "weibull": "Weibull", "binomial": "binomial"}


def _term_in_words(term: str | list[str] | Transformed) -> str:
    if isinstance(term, Transformed):
        return f"{term.name} ({'; '.join(term.in_words)})" if term.in_words else term.name
    return term if isinstance(term, str) else ":".join(term)


def _methods(result: CombinedResult) -> Iterator[str]:
    spec, used = result.spec, result.ledger.used
    terms = joined(map(_term_in_words, spec.fixed))
    yield f"We analysed {counted(used.rows, 'observation')} of {spec.outcome} from {counted(used.subjects, 'subject')}."
    yield from spec.coding_notes
    yield from filter_sentences(spec.where)
    parts = [f"fixed effects of {terms}"] if terms else []
    if spec.normal:
        parts.append(f"a normal intercept{f' and slope on {spec.slope}' if spec.slope else ''} for each subject")
    if spec.conjugate:
        parts.append(f"a {'beta' if spec.family == 'binomial' else 'gamma'} effect for each observation")
    roles = {"exposure": spec.exposure, "the event indicator": spec.event, "the number of trials": spec.trials}
    parts += [f"{column} as {role}" for role, column in roles.items() if column]
    yield f"We fitted a {FAMILIES[spec.family]} model{f' with {joined(parts)}' if parts else ''}."
    if spec.phi is not None:
        yield f"The beta effect's phi was fixed at {spec.phi:g}."
    if chains := result.diagnostics.sampler:
        yield (
            f"We drew {chains.draws:,} posterior samples in {chains.chains} chains by Hamiltonian Monte Carlo, "
            "with the priors that the full specification lists, and report posterior medians."
        )
    else:
        quadrature = ", with normal effects integrated out by quadrature" if spec.normal else ""
        yield f"Estimation was by maximum likelihood{quadrature}."
        if result.on_boundary:
            yield f"The likelihood had no interior maximum, and the estimates are those of the {result.model} model."
    if not result.diagnostics.converged:
        yield "The fit DID NOT converge."
    yield f"Outliers were flagged at a familywise level of {spec.outlier_level:g}, by Holm's method."
    yield software(result, stan=result.method != "ml")


def _convergence(result: CombinedResult) -> Iterator[str]:
    if result.diagnostics.sampler:
        yield chains_in_words(result.diagnostics.sampler)
    if rule := result.diagnostics.quadrature:
        yield f"A finer numerical integration moves the log-likelihood by {rule.error:.1g}."


def _findings(result: CombinedResult) -> Iterator[str]:
    found = result.outliers
    yield (
        f"Outlying, at the level {found.level:g}: {counted(found.subjects, 'subject')} and "
        f"{counted(found.observations, 'observation')}. Any outliers stay in the fit."
    )


PRESENTATION = Presentation(
    "Combined-model analysis",
    tables={
        "ledger": ledger_table,
        "parameters": tables.parameters,
        "models": tables.models,
        "tests": tables.tests,
        "moments": tables.moments,
        "agreement": tables.agreement,
    },
    figures=figures.figures,
    person_figures=figures.SUBJECT_FIGURES,
    methods=_methods,
    convergence=_convergence,
    findings=_findings,
    terminal=lambda fit: [*tables_of(fit).values(), *tables.outliers(fit)],
    answers={SubjectScores: tables.scores},
)
