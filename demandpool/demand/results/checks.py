"""Does the model fit? The answers of each study, and of all together, against new samples drawn from the model."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import stdtrit

from demandpool.data.observed import FEWEST_PEOPLE
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import of_like_length
from demandpool.demand.model.sample import Sample
from demandpool.demand.model.simulate import draw_curves
from demandpool.demand.results.answers import observed_answers
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.schema import (
    Check,
    CheckedCurve,
    Checks,
    MissedStep,
    ObservedCurve,
    ObservedSubgroup,
    StudyCheck,
)
from demandpool.labels import counted
from demandpool.summaries import band, finite
from demandpool.types import Floats, Ints

REPLICATES, FALSE_ALARMS = 200, 0.05
LARGEST_LOG = 50
SUBJECTS = {
    "stopped": ("the share who have stopped", ".0%"),
    "consumption": ("consumption among buyers", ".3g"),
    "mean_consumption": ("mean consumption", ".3g"),
}
IF_ROBUST = (
    "These misses are the model's, before any correction. Mean consumption, the share stopped and the median indices "
    "are anchored to the answers, and intervals are widened. A typical buyer's curve and indices, and each person's "
    "own estimates, rest on the model, so treat them with more care."
)


class Totals(NamedTuple):
    """Sums over tasks, with prices along the last axis."""

    asked: Floats
    stopped: Floats
    buyers: Floats
    log_quantity: Floats
    quantity: Floats

    def averages(self) -> dict[str, Floats]:
        with np.errstate(invalid="ignore", divide="ignore"):
            return {
                "stopped": self.stopped / self.asked,
                "consumption": np.exp(self.log_quantity / self.buyers),
                "mean_consumption": self.quantity / self.asked,
            }


def check_fit(sample: Sample, posterior: Posterior) -> Checks:
    model, random, answers = sample.model, np.random.default_rng([sample.spec.seed, 2]), observed_answers(sample)
    draws = [posterior.draws[draw] for draw in posterior.thinned(REPLICATES)]
    names = [name for name in SUBJECTS if name != "mean_consumption" or model.alpha_link == "log"]
    every_price, several = model.prices_asked(), len(model.studies) > 1
    points = sum(len(study.prices) for study in model.studies) + (len(every_price) if several else 0)
    checker = _Checker(
        names, FALSE_ALARMS / points / (len(names) + ("mean_consumption" in names)), posterior.header.interval
    )

    studies, pooled = [], np.zeros((len(Totals._fields), len(draws), len(every_price)))
    for index, study in enumerate(model.studies):
        own, prices = answers.filter(study=index), model.prices_asked(index)
        replicates = _replicates(sample, index, own, draws, random)
        pooled[..., every_price.searchsorted(prices)] += replicates
        studies.append(StudyCheck(study=study.name, **checker.compare(own, prices, replicates)))
    together = Check(**checker.compare(answers, every_price, pooled)) if several else None

    statements = list(_statements("In all studies together", together)) if together else []
    statements += [statement for each in studies for statement in _statements(f"In study {each.study!r}", each)]
    passed = not statements
    if passed:
        where = ", in each study and in all together" if several else ""
        statements = [f"The share stopped and consumption agree with the model at every price{where}."]
    elif sample.spec.robust:
        statements.append(IF_ROBUST)
    subgroups = list(_subgroups(sample, answers))
    return Checks(passed=passed, statements=statements, studies=studies, together=together, subgroups=subgroups)


def _totals(answers: pl.DataFrame, prices: Floats) -> Totals:
    place, quantity = prices.searchsorted(answers["price"].to_numpy()), answers["quantity"].to_numpy()
    logs = np.log(np.where(quantity > 0, quantity, 1))
    summed = (np.ones(len(place)), answers["stopped"].to_numpy(), quantity > 0, logs, quantity)
    return Totals(*(np.bincount(place, values, len(prices)).astype(float) for values in summed))


def _observed(answers: pl.DataFrame, prices: Floats) -> dict[str, ObservedCurve]:
    """Null where too few people stand behind a point. A mean gives away what its buyers buy, so it needs them too."""
    asked, buyers = (
        np.bincount(
            prices.searchsorted(rows.select("person", "price").unique()["price"].to_numpy()), minlength=len(prices)
        )
        for rows in (answers, answers.filter(pl.col("quantity") > 0))
    )
    curves = {}
    for name, values in _totals(answers, prices).averages().items():
        people = buyers if name == "consumption" else asked
        hidden = people < FEWEST_PEOPLE
        if name == "mean_consumption":
            hidden |= (buyers > 0) & (buyers < FEWEST_PEOPLE)
        shown = [finite(value) for value in np.where(hidden, np.nan, values)]
        curves[name] = ObservedCurve(people=people.tolist(), observed=shown)
    return curves


def _replicates(
    sample: Sample, study: int, answers: pl.DataFrame, draws: list[Parameters], random: np.random.Generator
) -> Floats:
    """As (totals, draws, prices), of new samples with the study's covariates and blanks."""
    prices, tasks = sample.model.prices_asked(study), np.flatnonzero(sample.people.study == study)
    task, place = answers["task"].to_numpy(), prices.searchsorted(answers["price"].to_numpy())
    found = np.zeros((len(Totals._fields), len(draws), len(prices)))
    longest = (
        answers.with_columns(length=pl.len().over("task")).select(pl.max("length").over("person"))["length"].to_numpy()
    )
    for rows in of_like_length(longest[np.unique(task, return_index=True)[1]]):  # a person's tasks stay together
        members = np.sort(tasks[rows])
        own = np.isin(task, members)
        at, column = np.unique(place[own], return_inverse=True)
        asked = np.zeros((len(members), len(at)), bool)
        asked[members.searchsorted(task[own]), column] = True
        covariates, people = sample.people.covariates[members], asked.sum(axis=0)
        person = np.unique(sample.people.person[members], return_inverse=True)[1]
        for index, draw in enumerate(draws):
            stopped, expected = draw_curves(sample.model, draw, study, covariates, random, asked, person, at)
            buying = (asked & ~stopped).astype(float)
            logs = np.minimum(expected + draw.sigma * random.standard_normal(asked.shape, np.float32), LARGEST_LOG)
            if sample.model.stopping_only:
                logs = np.zeros_like(logs)
            buyers = buying.sum(axis=0)
            sums = (np.einsum("pj,pj->j", values, buying) for values in (logs, np.exp(logs)))
            found[:, index, at] += [people, people - buyers, buyers, *sums]
    return found


class _Checker(NamedTuple):
    names: list[str]
    false_alarms: float  # of each comparison
    interval: float

    def compare(self, answers: pl.DataFrame, prices: Floats, replicates: Floats) -> dict[str, Any]:
        """The fields of a Check."""
        observed, drawn, curves = _observed(answers, prices), Totals(*replicates).averages(), {}
        buyers = np.array(observed["consumption"].people)
        for name in self.names:
            values, predicted = np.array(observed[name].observed, float), drawn[name]
            if name == "stopped":
                # On this scale a share's spread is never less than its sampling error, even where nobody stops.
                least_sd = 0.5 / np.sqrt(np.maximum(observed[name].people, 1))
                scores = _scores(np.arcsin(np.sqrt(values)), np.arcsin(np.sqrt(predicted)), least_sd)
            else:
                # A replicate in which nobody is left says nothing of how much buyers buy.
                scores = _scores(_logs(values), _with_gaps_filled(_logs(predicted)), 1e-9)
                predicted = _with_gaps_filled(predicted)
            disagrees = self._far(scores, buyers if name == "mean_consumption" else REPLICATES)
            curves[name] = CheckedCurve(
                **dict(observed[name]), predicted=band(predicted, self.interval), disagrees=disagrees
            )
        steps = (
            self._steps(prices, observed, drawn["mean_consumption"])
            if "mean_consumption" in curves and len(prices) > 1
            else []
        )
        passed = not steps and not any(any(each.disagrees) for each in curves.values())
        return {"passed": passed, "prices": prices.tolist(), "missed_steps": steps, **curves}

    def _steps(self, prices: Floats, observed: dict[str, ObservedCurve], means: Floats) -> list[MissedStep]:
        """Chance moves a sample's whole curve up or down, so a wrong shape shows far sooner in its changes."""
        changes = np.diff(_logs(np.array(observed["mean_consumption"].observed, float)))
        predicted, buyers = _with_gaps_filled(np.diff(_logs(means))), np.array(observed["consumption"].people)
        far = self._far(_scores(changes, predicted, 0), np.minimum(buyers[1:], buyers[:-1]))
        return [
            MissedStep(
                from_price=prices[at],
                to_price=prices[at + 1],
                observed=np.expm1(changes[at]),
                predicted=np.expm1(np.median(predicted[:, at])),
            )
            for at in np.flatnonzero(far)
        ]

    def _far(self, scores: Floats, count: Ints | int) -> list[bool]:
        """By Student's t, since the SDs are estimated, and a mean that rests on few buyers has long tails."""
        return (np.abs(scores) > -stdtrit(np.clip(count, 2, REPLICATES) - 1, self.false_alarms / 2)).tolist()


def _logs(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))


def _with_gaps_filled(replicates: Floats) -> Floats:
    """Each column's known values, repeated to its full length."""
    known = [column[np.isfinite(column)] for column in replicates.T]
    return np.array([np.resize(each if len(each) > FEWEST_PEOPLE else np.nan, len(replicates)) for each in known]).T


def _scores(observed: Floats, replicates: Floats, least_sd: Floats | float) -> Floats:
    return (observed - replicates.mean(axis=0)) / np.maximum(replicates.std(axis=0), least_sd)


def _subgroups(sample: Sample, answers: pl.DataFrame) -> Iterator[ObservedSubgroup]:
    for name in sample.model.levels():
        for (level,), members in sample.cells([name]).items():
            own = answers.filter(np.isin(answers["task"].to_numpy(), members))
            own = own.filter(pl.n_unique("person").over("price") >= FEWEST_PEOPLE)
            if len(prices := np.unique(own["price"].to_numpy())):
                curves = _observed(own, prices)
                yield ObservedSubgroup(covariate=name, value=level, prices=prices.tolist(), **curves)


def _statements(where: str, check: Check) -> Iterator[str]:
    for name, (subject, style) in SUBJECTS.items():
        if not (curve := getattr(check, name)):
            continue
        observed, predicted = np.array([curve.observed, curve.predicted.median], float)
        with np.errstate(divide="ignore", invalid="ignore"):
            gap = observed - predicted if name == "stopped" else np.log(observed / predicted)
        for side, points in {"higher": gap > 0, "lower": gap < 0}.items():
            if len(places := np.flatnonzero(points & curve.disagrees)):
                worst, listed = (
                    places[np.abs(gap[places]).argmax()],
                    ", ".join(f"{check.prices[at]:g}" for at in places),
                )
                others = f" It is {side} at {listed}." if len(places) > 1 else ""
                yield (
                    f"{where}, {subject} is {side} than the model predicts: {observed[worst]:{style}} "
                    f"against {predicted[worst]:{style}} at price {check.prices[worst]:g}.{others}"
                )
    if steps := check.missed_steps:
        most = max(steps, key=lambda step: abs(step.observed - step.predicted))
        others = f" It misses {counted(len(steps) - 1, 'other step')} too." if len(steps) > 1 else ""
        yield (
            f"{where}, mean consumption changes by {most.observed:+.1%} from price {most.from_price:g} to "
            f"{most.to_price:g}, where the model predicts {most.predicted:+.1%}.{others}"
        )
