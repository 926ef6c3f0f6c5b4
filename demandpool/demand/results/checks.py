"""Does the model fit? Each study's answers against those of new samples drawn from the fitted model."""

import numpy as np
import polars as pl
from scipy.special import ndtri

from demandpool.data.dataset import long_form
from demandpool.data.observed import with_implied_zeros
from demandpool.demand.model.sample import Sample
from demandpool.demand.model.simulate import draw_curves
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import CheckedCurve, Checks, StudyCheck
from demandpool.summaries import band, finite
from demandpool.types import Bools, Floats, Ints

REPLICATES, FALSE_ALARMS = 200, 0.05
FEWEST_PEOPLE = 5  # a mean of fewer would say too much about each
LARGEST_LOG = 50


def check_fit(sample: Sample, posterior: Posterior) -> Checks:
    model, random = sample.model, np.random.default_rng([sample.spec.seed, 2])
    limit = -ndtri(FALSE_ALARMS / 2 / sum(2 * len(study.prices) for study in model.studies))
    draws, studies = [posterior.draws[draw] for draw in posterior.thinned(REPLICATES)], []
    given = with_implied_zeros(long_form(sample.roster), sample.roster["study"])
    noise = np.array([draw.sigma for draw in draws])
    for index, study in enumerate(model.studies):
        answers, asked = _answers(sample, index, given)
        covariates = sample.people.covariates[sample.people.study == index]
        share, log_mean, buyers = _statistics(answers == 0, np.log(np.where(answers > 0, answers, 1)), asked)
        replicates = (draw_curves(model, draw, index, covariates, random, asked) for draw in draws)
        shares, log_means, counts = np.swapaxes([_statistics(*each, asked) for each in replicates], 0, 1)
        log_means += random.normal(0, noise[:, None] / np.sqrt(np.maximum(counts, 1)))
        people, interval = asked.sum(axis=0), posterior.header.interval
        # On this scale a share's spread is never less than its sampling error, even where nobody stops.
        even = _scores(np.arcsin(np.sqrt(share)), np.arcsin(np.sqrt(shares)), 0.5 / np.sqrt(np.maximum(people, 1)))
        stopped = _curve(people, share, shares, np.abs(even) > limit, interval)
        # A replicate in which nobody is left says nothing of how much buyers buy.
        log_means = _with_gaps_filled(log_means)
        far = np.abs(_scores(log_mean, log_means, 0)) > limit
        consumption = _curve(buyers.astype(int), np.exp(log_mean), np.exp(log_means), far, interval)
        passed = not any(stopped.disagrees + consumption.disagrees)
        studies.append(
            StudyCheck(study=study.name, passed=passed, prices=study.prices, stopped=stopped, consumption=consumption)
        )
    statements = [statement for study in studies for statement in _statements(study)]
    agreement = "The share stopped and consumption agree with the model at every price in every study."
    return Checks(passed=not statements, statements=statements or [agreement], studies=studies)


def _answers(sample: Sample, study: int, given: pl.DataFrame) -> tuple[Floats, Bools]:
    """As (people, prices): what the fit used, with 0 from the first zero on; and where each person counts."""
    members, prices = sample.people.study == study, sample.model.prices_asked(study)
    people, answers = sample.people[members], np.full((members.sum(), len(prices)), np.nan)
    person, place = np.nonzero(np.arange(people.prices.shape[1]) < people.purchases[:, None])
    bought = np.exp(people.log_quantity[person, place] + people.mean_log_quantity[person])
    answers[person, prices.searchsorted(people.prices[person, place])] = bought
    answers[prices >= people.first_zero[:, None]] = 0

    own = given.filter(pl.lit(pl.Series(members)).gather("series"), pl.col("price").is_in(prices.tolist()))
    asked = np.zeros(answers.shape, bool)
    asked[own["series"].to_numpy() - members.argmax(), prices.searchsorted(own["price"].to_numpy())] = True
    return answers, asked & ~np.isnan(answers)


def _statistics(stopped: Bools, logs: Floats, asked: Bools) -> tuple[Floats, Floats, Floats]:
    """The share stopped, the mean log quantity of those who buy, and their number."""
    buying, ones = (asked & ~stopped).astype(float), np.ones(len(asked))
    buyers = ones @ buying
    with np.errstate(invalid="ignore"):
        return (
            1 - buyers / (ones @ asked),
            np.einsum("pj,pj->j", np.minimum(logs, LARGEST_LOG), buying) / buyers,
            buyers,
        )


def _with_gaps_filled(replicates: Floats) -> Floats:
    """Each column's known values, repeated to its full length."""
    known = [column[np.isfinite(column)] for column in replicates.T]
    return np.array([np.resize(each if len(each) > FEWEST_PEOPLE else np.nan, len(replicates)) for each in known]).T


def _scores(observed: Floats, replicates: Floats, least_sd: Floats | float) -> Floats:
    return (observed - replicates.mean(axis=0)) / np.maximum(replicates.std(axis=0), least_sd)


def _curve(people: Ints, observed: Floats, replicates: Floats, far: Bools, interval: float) -> CheckedCurve:
    enough = people >= FEWEST_PEOPLE
    return CheckedCurve(
        people=people.tolist(),
        observed=[finite(value) for value in np.where(enough, observed, np.nan)],
        predicted=band(replicates, interval),
        disagrees=(far & enough).tolist(),
    )


def _statements(study: StudyCheck) -> list[str]:
    statements = []
    for curve, subject, style in [
        (study.stopped, "the share who have stopped", ".0%"),
        (study.consumption, "consumption among buyers", ".3g"),
    ]:
        observed, predicted = np.array([curve.observed, curve.predicted.median], float)
        gap = observed - predicted if curve is study.stopped else np.log(observed / predicted)
        for side, points in {"higher": gap > 0, "lower": gap < 0}.items():
            if len(places := np.flatnonzero(points & curve.disagrees)):
                worst = places[np.abs(gap[places]).argmax()]
                others = (
                    f" It is {side} at {', '.join(f'{study.prices[at]:g}' for at in places)}."
                    if len(places) > 1
                    else ""
                )
                statements.append(
                    f"In study {study.study!r}, {subject} is {side} than the model predicts: {observed[worst]:{style}} "
                    f"against {predicted[worst]:{style}} at price {study.prices[worst]:g}.{others}"
                )
    return statements
