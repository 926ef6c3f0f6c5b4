"""From a sample to a result: maximum likelihood, and all that follows from a fit by either method."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from demandpool.combined.effects import EffectEstimates, estimate_effects
from demandpool.combined.fitting import LikelihoodFit, ModelSearch, fit_nested
from demandpool.combined.model import Model
from demandpool.combined.moments import marginal_moments
from demandpool.combined.nested import nested_models, ratio_tests, reported_fit
from demandpool.combined.notes import fit_notes, fit_problems, theta_notes
from demandpool.combined.outliers import find_outliers
from demandpool.combined.parameters import ml_estimates
from demandpool.combined.quadrature import AdaptiveRule
from demandpool.combined.results import CombinedDiagnostics, CombinedResult, OutlierCounts
from demandpool.combined.sample import CombinedSample
from demandpool.combined.stored import FittedModel
from demandpool.combined.subjects import subject_records
from demandpool.combined.uncertainty import Uncertainty
from demandpool.types import Progress


@dataclass(frozen=True)
class Estimates:
    """Of the parameters and the effects, by one method."""

    fitted: FittedModel
    rule: AdaptiveRule
    effects: EffectEstimates

    @classmethod
    def of(
        cls, sample: CombinedSample, rule: AdaptiveRule, uncertainty: Uncertainty, check_in: Callable[[], None]
    ) -> "Estimates":
        fitted = FittedModel(sample.coding, rule.model, uncertainty, pooled=sample.subjects["study"].n_unique() > 1)
        return cls(fitted, rule, estimate_effects(fitted, rule, check_in))


@dataclass(frozen=True)
class Maximum:
    searches: dict[Model, ModelSearch]
    fit: LikelihoodFit
    estimates: Estimates


def maximise(sample: CombinedSample, progress: Progress) -> Maximum:
    searches = fit_nested(sample.model, sample.rows, lambda stage, share: progress(stage, 0.7 * share))
    fit = reported_fit(searches, sample.model)
    uncertainty = Uncertainty.around(fit.point, fit.covariance_root())
    estimates = Estimates.of(sample, fit.rule, uncertainty, lambda: progress("estimating the effects", 0.7))
    return Maximum(searches, fit, estimates)


def report(
    sample: CombinedSample,
    maximum: Maximum,
    estimates: Estimates,
    versions: dict[str, str],
    check_in: Callable[[], None],
) -> tuple[CombinedResult, list[dict[str, Any]]]:
    """The result and each subject's record. The parameters and the verdict are those of maximum likelihood."""
    spec, fit, fitted = sample.spec, maximum.fit, estimates.fitted
    outliers = find_outliers(estimates.rule, fitted.uncertainty.centre, spec.outlier_level, spec.seed, check_in)
    problems = fit_problems(sample, fit)
    result = CombinedResult(
        method=spec.method,
        model=fitted.model.name,
        on_boundary=fit.model != sample.model or not fit.free.all(),
        parameters=ml_estimates(sample.coding, fit, maximum.estimates.fitted.uncertainty),
        log_likelihood=fit.log_likelihood,
        models=nested_models(maximum.searches, len(sample.subjects)),
        tests=ratio_tests(maximum.searches, sample.model),
        moments=marginal_moments(fitted, sample.profiles),
        outliers=OutlierCounts(
            level=spec.outlier_level,
            subjects=outliers.subjects["outlier"].sum(),
            observations=outliers.observations["outlier"].sum(),
            subjects_judged_by=outliers.judged_by,
        ),
        ml_parameters=None,
        comparison=None,
        diagnostics=CombinedDiagnostics(
            converged=not problems,
            problems=problems,
            quadrature=fit.quadrature if fit.model.effects else None,
            sampler=None,
        ),
        notes=sample.notes + fit_notes(sample, maximum.searches, fit) + theta_notes(fitted.model),
        ledger=sample.ledger,
        spec=spec,
        seed=spec.seed,
        data_hash=sample.data_hash,
        versions=versions,
    )
    timed = spec.family == "weibull"
    return result, subject_records(sample.subjects, sample.places, sample.rows, timed, estimates.effects, outliers)
