"""A hierarchical demand fit."""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

import numpy as np

from demandpool.data.dataset import long_form
from demandpool.data.descriptives import own_records
from demandpool.demand.model.sample import Sample, prepare
from demandpool.demand.results.checks import check_fit
from demandpool.demand.results.cross_validation import cross_validate, deviance_with_tasks
from demandpool.demand.results.curves import curves
from demandpool.demand.results.heterogeneity import heterogeneity
from demandpool.demand.results.indices import indices, subgroup_indices
from demandpool.demand.results.notes import fit_notes
from demandpool.demand.results.participants.estimates import Document, Estimator
from demandpool.demand.results.participants.lapses import lapses
from demandpool.demand.results.participants.scoring import price_ranges
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.power_scaling import prior_sensitivity
from demandpool.demand.results.schema import DemandResult, Dic, Loo, Outliers
from demandpool.demand.results.views import views
from demandpool.demand.sampler.sampling import DemandSampling, sample_posterior
from demandpool.job import Context, Outcome, Part
from demandpool.stan.program import cores
from demandpool.summaries import finite
from demandpool.versions import versions

PEOPLE_PER_THREAD, STUDIES_PER_THREAD = 1500, 10


def run(context: Context, part: Part) -> Outcome:
    context.progress("reading the data", 0)
    sample = prepare(context.datasets(), context.spec)
    sampled = sample_posterior(sample, context.progress, context.deadline)
    posterior = sampled.posterior(sample)
    context.progress("computing curves, checks and each participant", 0.9)
    with ThreadPoolExecutor(_useful_threads(sample)) as threads:
        checks = threads.submit(check_fit, sample, replace(posterior, draws=sampled.narrow_draws))
        levels = views(posterior)
        all_indices, all_curves = threads.map(indices, levels), threads.map(curves, levels)
        people, loo, dic = _participants(sample, posterior, sampled, threads)
    people = [each | own for each, own in zip(people, own_records(sample.selection), strict=True)]
    result = DemandResult(
        parameters=sampled.estimates,
        indices=list(chain(*all_indices)),
        subgroups=subgroup_indices(posterior, sample.subgroups()),
        heterogeneity=heterogeneity(posterior),
        checks=checks.result(),
        outliers=Outliers(
            participants=len({(task["study"], task["id"]) for task in people if task["outlying"]}),
            tasks=sum(task["outlying"] for task in people),
            answers=sum(len(person["outlying_prices"]) for person in people),
        ),
        prior_sensitivity=prior_sensitivity(sample, posterior),
        loo=loo,
        dic=dic,
        diagnostics=sampled.diagnostics,
        notes=sample.notes + fit_notes(sample, sampled.draws),
        studies=sample.model.studies,
        covariate_centres={term.name: term.centre for term in sample.model.terms if term.numeric},
        units=sample.units,
        ledger=sample.selection.ledger,
        descriptives=sample.descriptives(),
        spec=sample.spec,
        seed=sample.spec.seed,
        data_hash=sample.data_hash,
        answers_hash=sample.answers_hash(),
        versions=versions(),
    )
    return Outcome.of(
        result, sample.selection, curves=list(all_curves), posterior=posterior.to_bytes(), participants=people
    )


def _useful_threads(sample: Sample) -> int:
    """NumPy lets go of the interpreter, but on small arrays more threads only add to the time."""
    return min(cores(), 1 + len(sample.people) // PEOPLE_PER_THREAD + len(sample.model.studies) // STUDIES_PER_THREAD)


def _participants(
    sample: Sample, posterior: Posterior, sampled: DemandSampling, threads: Executor
) -> tuple[list[Document], Loo, Dic]:
    ranges = price_ranges(sample.model, sample.people)
    narrow = replace(posterior, draws=sampled.narrow_draws)  # importance sampling needs the likelihood's own posterior
    dic, unwidened = sampled.dic, sampled.log_likelihoods if sample.spec.robust else None
    if dic is None:
        dic, of_persons = deviance_with_tasks(sample, narrow)
        unwidened = of_persons[sample.people.person]
    estimates, log_likelihood = Estimator(posterior).estimate(
        sample.people, ranges, in_fit=True, threads=threads, unwidened=unwidened
    )
    first, elpd = sample.people.first_tasks, np.full(len(estimates), np.nan)
    loo, elpd[first] = cross_validate(sample, narrow, dic, (log_likelihood if unwidened is None else unwidened)[first])
    lapsed = lapses(long_form(sample.roster), len(sample.roster), sample.spec.max_price)
    people = zip(
        sample.roster.select("study", "id", "condition", "key").to_dicts(), estimates, lapsed, elpd, strict=True
    )
    return [who | estimate | flags | {"elpd": finite(own)} for who, estimate, flags, own in people], loo, dic
