"""Compare the nested models, and choose the fit to report."""

import math
from dataclasses import replace

from scipy.special import chdtrc

from demandpool.combined.fitting import LikelihoodFit, ModelSearch, simpler_models
from demandpool.combined.model import Model
from demandpool.combined.results import NestedModel, RatioTest

NEGLIGIBLE_GAIN = 1.35  # in log-likelihood: short of significance at 5% for one parameter on its boundary


def reported_fit(searches: dict[Model, ModelSearch], model: Model) -> LikelihoodFit:
    """The highest; but if that has no finite maximum and gains little, the highest that has one."""
    best = searches[model].best
    close = [
        fit
        for each in searches.values()
        for fit in (each.best, *each.peaks)
        if fit.regular and fit.log_likelihood > best.log_likelihood - NEGLIGIBLE_GAIN
    ]
    return best if best.regular else max(close, key=lambda fit: fit.log_likelihood, default=best)


def nested_models(searches: dict[Model, ModelSearch], subjects: int) -> list[NestedModel]:
    return [
        NestedModel(
            model=model.name,
            log_likelihood=search.best.log_likelihood,
            parameters=model.size,
            aic=2 * model.size - 2 * search.best.log_likelihood,
            bic=math.log(subjects) * model.size - 2 * search.best.log_likelihood,
            reduces_to=None if search.best.model == model else search.best.model.name,
            maxima=search.maxima,
            converged=search.best.regular and search.best.quadrature.passed,
        )
        for model, search in reversed(searches.items())
    ]


def ratio_tests(searches: dict[Model, ModelSearch], largest: Model) -> list[RatioTest]:
    pairs = [(model, simpler) for model in reversed(searches) for simpler in simpler_models(model)]
    if largest.conjugate and largest.effects:
        pairs.append((largest, replace(largest, conjugate=False, effects=0)))
    return [
        _test(model, simpler, 2 * (searches[model].best.log_likelihood - searches[simpler].best.log_likelihood))
        for model, simpler in pairs
    ]


def _test(model: Model, simpler: Model, statistic: float) -> RatioTest:
    extra, conjugate = model.size - simpler.size, model.conjugate != simpler.conjugate
    both = conjugate and model.effects != simpler.effects
    # Exact where one variance is on its boundary, and otherwise the largest that such a mixture can be.
    mixture = {extra - 1: 0.5, extra: 0.5}
    if both and extra == 2 and not model.thinned:  # exact for uncorrelated scores; theirs are positively correlated
        mixture = {0: 0.25, 1: 0.5, 2: 0.25}
    statistic = max(statistic, 0)
    p_value = sum(weight * chdtrc(freedom, statistic) for freedom, weight in mixture.items() if freedom)
    normal = "slope" if model.effects == 2 else "normal"
    return RatioTest(
        model=model.name,
        against=simpler.name,
        effect="both" if both else "conjugate" if conjugate else normal,
        statistic=statistic,
        mixture=mixture,
        p_value=p_value if statistic else 1,
        approximate=both or (conjugate and model.shapes == 2),
    )
