"""A hierarchical demand fit."""

import platform
from importlib.metadata import version

from analysis.curves import curves
from analysis.indices import indices
from analysis.kinds import Outcome
from analysis.posterior import Posterior
from analysis.results import DemandResult
from analysis.sample import prepare
from analysis.views import views
from jobs.kind import Context, Part
from models_stan.build import CmdStan
from models_stan.sampler import sample_posterior

RECORDED_PACKAGES = ["demandpool", "cmdstanpy", "arviz-stats", "numpy", "scipy"]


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
        diagnostics=sampled.diagnostics,
        notes=sample.notes,
        studies=sample.model.studies,
        covariate_centres={term.name: term.centre for term in sample.model.terms if term.level is None},
        units=sample.units,
        ledger=sample.selection.ledger,
        spec=sample.spec,
        seed=sample.spec.seed,
        data_hash=sample.data_hash,
        versions={name: version(name) for name in RECORDED_PACKAGES}
        | {"cmdstan": CmdStan.find().version(), "python": platform.python_version()},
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
