"""The distribution of future responses. Each gets a new conjugate effect, and its subject's normal ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from demandpool.combined.gamma_kernels import TimeKernel
from demandpool.combined.quadrature import PRIOR_REACH, AdaptiveRule, NodePosteriors, at_nodes
from demandpool.combined.results import Estimated, OutcomeProbability
from demandpool.combined.rows import Outcomes, Rows, summing
from demandpool.combined.stored import FittedModel
from demandpool.summaries import finite
from demandpool.types import Floats, Ints

TOLERANCE = 1e-5
PROBES = 3
LARGEST_LOG_TIME, TIME_HALVINGS = 700, 36
LARGEST_COUNT = 1e15
SEARCH_PASSES = 30  # about how many it takes to find three quantiles


@dataclass(frozen=True)
class _Mixture:
    """Some future rows, at each node of their subjects' posteriors, for one value of the parameters."""

    predictor: "Predictor"
    point: Floats
    positions: Ints
    eta: Floats
    weights: Floats

    def average(self, values: Floats) -> Floats:
        return (self.weights * values).sum(axis=1)

    def _at(self, values: Floats) -> Outcomes:
        future = self.predictor.future.outcomes[self.positions]
        most = future.trials if self.predictor.model.family == "binomial" else LARGEST_COUNT
        return Outcomes(np.minimum(values, most).astype(int), future.trials, future.log_time)

    def above(self, values: Floats) -> Floats:
        kernel = self.predictor.model.kernel(self._at(values), self.point)
        if not isinstance(kernel, TimeKernel):
            return self.average(kernel.above(self.eta)).clip(0, 1)
        elapsed = self.predictor.elapsed[self.positions]
        with np.errstate(divide="ignore"):
            later, now = (
                self.eta + kernel.rho * np.log(each)[:, None] for each in (np.maximum(values, elapsed), elapsed)
            )
        return self.average(np.exp(kernel.log_survival(later) - kernel.log_survival(now))).clip(0, 1)

    def exactly(self, values: Floats) -> Floats:
        outcomes = self._at(values)
        chances = np.exp(self.predictor.model.kernel(outcomes, self.point).log_density(self.eta))
        return np.where(outcomes.count == values, self.average(chances), 0)

    def moments(self) -> Floats:
        """The mean, the variance of the subject's own mean, and the mean of the variance around that."""
        outcomes = self.predictor.future.outcomes[self.positions]
        with np.errstate(all="ignore"):
            means, variances = self.predictor.model.kernel(outcomes, self.point).moments(self.eta)
            mean = self.average(means)
            found = np.array([mean, self.average((means - mean[:, None]) ** 2), self.average(variances)])
        return np.where(self.predictor.elapsed[self.positions] > 0, np.nan, found)


class Predictor:
    """`observed` and `future` have the same subjects. `elapsed` is how long each future spell has already lasted."""

    def __init__(self, fitted: FittedModel, observed: Rows, future: Rows, elapsed: Floats) -> None:
        self.fitted, self.model, self.future, self.elapsed = fitted, fitted.model, future, elapsed
        point, self.timed = fitted.uncertainty.centre, self.model.family == "weibull"
        base, loadings = self.model.predictor(future, point)
        # On a log link, the second moment comes from two SDs of the predictor beyond the posterior's centre.
        tilt = (
            0 if self.model.family == "binomial" else 2 * np.linalg.norm(loadings, axis=1).max() / self.model.rho(point)
        )
        self.rule = AdaptiveRule(self.model, observed, PRIOR_REACH + min(tilt, 25))
        self._probes = self._likely_outcomes(point, base, loadings)

    def _likely_outcomes(self, point: Floats, base: Floats, loadings: Floats) -> list[Floats]:
        """The rule must resolve the distribution function, which is tried at these."""
        random, modes = np.random.default_rng(0), self.rule.modes(point)
        uncensored = Outcomes(np.ones(len(base), int), self.future.outcomes.trials, np.zeros(len(base)))
        probes: list[Floats] = []
        for _ in range(PROBES):
            u = modes.place + np.einsum("sab,sb->sa", modes.axes, random.normal(0, modes.curvatures**-0.5))
            eta = base + (loadings * u[self.future.subject]).sum(axis=1)
            drawn = self.model.kernel(uncensored, point).draw(eta, random)[0]
            time = self.elapsed + np.exp(drawn.log_time.clip(max=LARGEST_LOG_TIME))
            probes.append(time if self.timed else drawn.count.astype(float))
        return probes

    def _mixture(self, nodes: NodePosteriors) -> _Mixture:
        point, subjects = nodes.point, nodes.block.subjects
        positions = self.future.positions(subjects)
        owner = np.repeat(np.arange(len(subjects)), self.future.sizes[subjects])
        base, loadings = self.model.predictor(self.future, point)
        eta = at_nodes(base[positions], loadings[positions], nodes.u[owner])
        return _Mixture(self, point, positions, eta, nodes.weights[owner])

    def _measure(self, nodes: NodePosteriors) -> Floats:
        mixture = self._mixture(nodes)
        sizes = np.log(np.nan_to_num(mixture.moments()) + 1e-300) / 10
        tails = [mixture.above(values[mixture.positions]) for values in self._probes]
        return summing(self.future.sizes[nodes.block.subjects]) @ np.column_stack([*sizes, *tails])

    def _work(self, values: int) -> float:
        """About how many terms `predict` computes."""
        uncertainty = self.fitted.uncertainty
        once = self.model.row_costs(self.future) @ self.rule.node_counts(self.rule.levels)[self.future.subject]
        passes, averaged = len(uncertainty.points) + 1, len(uncertainty.averaged_over)
        return float(self.rule.work() * (passes + averaged) + once * (passes * (1 + values) + averaged * SEARCH_PASSES))

    def _summaries(self, at: list[float], point: Floats) -> dict[str, Floats]:
        size = len(self.elapsed)
        moments, (above, exactly) = np.empty((3, size)), np.zeros((2, len(at), size))
        for nodes in self.rule.nodes(point):
            mixture = self._mixture(nodes)
            moments[:, mixture.positions] = mixture.moments()
            for index, value in enumerate(at):
                values = np.full(len(mixture.positions), value)
                above[index, mixture.positions] = mixture.above(values)
                if not self.timed:
                    exactly[index, mixture.positions] = mixture.exactly(values)
        return {"moments": moments, "above": above, "exactly": exactly}

    def _quantiles(self, shares: list[float], mean: Floats, sd: Floats) -> Floats:
        points, found = self.fitted.uncertainty.averaged_over, np.empty((len(shares), len(mean)))
        for each in zip(*(self.rule.nodes(point) for point in points), strict=True):
            mixtures = [self._mixture(nodes) for nodes in each]
            rows = mixtures[0].positions
            for index, share in enumerate(shares):
                if self.timed:
                    found[index, rows] = _time_quantile(mixtures, share)
                else:
                    found[index, rows] = _count_quantile(mixtures, share, mean[rows], sd[rows])
        return found

    def predict(self, at: list[float], allow: Callable[[float], None]) -> list[dict[str, Any]]:
        """The numeric fields of a Forecast, for each future row. `allow` may refuse the work by raising."""

        def measure(nodes: NodePosteriors) -> Floats:
            allow(self._work(len(at)))
            return self._measure(nodes)

        self.fitted.uncertainty.refine(self.rule, TOLERANCE, measure)
        allow(self._work(len(at)))
        found = self.fitted.uncertainty.propagate(lambda point: self._summaries(at, point))
        mean, between, within = found["moments"].value
        between = between + found["moments"].variance[0]
        sd, tail = np.sqrt(between + within), (1 - self.fitted.coding.spec.interval) / 2
        numbers = {"mean": mean, "mean_se": np.sqrt(between), "sd": sd}
        numbers |= zip(("median", "lower", "upper"), self._quantiles([0.5, tail, 1 - tail], mean, sd), strict=True)

        def probability(index: int, row: int) -> OutcomeProbability:
            above = found["above"].at(index, row)
            return OutcomeProbability(
                value=at[index],
                exactly=None if self.timed else found["exactly"].at(index, row),
                at_most=Estimated(estimate=1 - found["above"].value[index, row], se=above.se),
                above=above,
            )

        return [
            {name: finite(values[row]) for name, values in numbers.items()}
            | {"probabilities": [probability(index, row) for index in range(len(at))]}
            for row in range(len(mean))
        ]


def _reached(mixtures: list[_Mixture], values: Floats, share: float) -> Any:
    return np.mean([mixture.above(values) for mixture in mixtures], axis=0) <= 1 - share


def _time_quantile(mixtures: list[_Mixture], share: float) -> Floats:
    log_time = np.zeros(len(mixtures[0].positions))
    for halving in range(1, TIME_HALVINGS):
        log_time += np.where(_reached(mixtures, np.exp(log_time), share), -1, 1) * LARGEST_LOG_TIME / 2**halving
    return np.exp(log_time)


def _count_quantile(mixtures: list[_Mixture], share: float, mean: Floats, sd: Floats) -> Floats:
    """The least count whose distribution function reaches `share`, from within Cantelli's bounds."""
    mean, sd, odds = np.nan_to_num(mean).clip(0, LARGEST_COUNT), np.nan_to_num(sd, nan=np.inf), share / (1 - share)
    low, high = np.floor(mean - sd / odds**0.5 - 1).clip(-1), np.ceil(mean + sd * odds**0.5)
    beyond, high = high > LARGEST_COUNT, high.clip(max=LARGEST_COUNT)
    while (open_ := high - low > 1).any():
        middle = np.where(open_, np.floor(np.sqrt((low + 1) * (high + 1)) - 0.5).clip(low + 1, high - 1), high)
        reached = _reached(mixtures, middle, share) | ~open_
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    return np.where(beyond & (high == LARGEST_COUNT), np.nan, high)
