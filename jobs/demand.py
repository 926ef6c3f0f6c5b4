"""A hierarchical demand fit."""

from analysis.curves import curves
from analysis.indices import indices, subgroup_indices
from analysis.kinds import Outcome
from analysis.notes import fit_notes
from analysis.posterior import Posterior
from analysis.results import DemandResult
from analysis.sample import prepare
from analysis.views import views
from jobs.kind import Context, Part
from jobs.versions import versions
from models_stan.sampler import sample_posterior


def plan(context: Context) -> list[Part]:
    return [{}]


def run(context: Context, part: Part) -> Outcome:
    context.progress("reading the data", 0)
    sample = prepare(context.datasets(), context.spec)
    sampled = sample_posterior(sample, context.progress, context.deadline)
    posterior = Posterior.of(sample, sampled.draws, sampled.statistics)
    levels, all_indices, all_curves = views(posterior), [], []
    for done, view in enumerate(levels):
        context.progress("computing curves and indices", 0.9 + 0.1 * done / len(levels))
        all_indices += indices(view)
        all_curves.append(curves(view))
    result = DemandResult(
        parameters=sampled.estimates,
        indices=all_indices,
        subgroups=subgroup_indices(posterior),
        dic=sampled.dic,
        diagnostics=sampled.diagnostics,
        notes=sample.notes + fit_notes(sample, sampled.draws),
        studies=sample.model.studies,
        covariate_centres={term.name: term.centre for term in sample.model.terms if term.level is None},
        units=sample.units,
        ledger=sample.selection.ledger,
        spec=sample.spec,
        seed=sample.spec.seed,
        data_hash=sample.data_hash,
        versions=versions(),
    )
    return Outcome(
        converged=sampled.diagnostics.converged,
        result=result.model_dump(mode="json"),
        curves=all_curves,
        posterior=posterior.to_bytes(),
        exclusions=sample.selection.exclusions.to_dicts(),
    )


def combine(context: Context, outcomes: list[Outcome]) -> Outcome:
    return outcomes[0]
