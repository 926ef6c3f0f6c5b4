"""The forms of stopping: what their parameters mean, and who has stopped at given values of them.

In each, a person's predictor is a piecewise linear function of log price, plus their covariates' effects and a.
A form also has its class in `stopping_likelihood.py`, in `sampler/stopping.py` and in `results/market/`.
"""

from abc import ABC, abstractmethod

import numpy as np

from demandpool.types import Bools, Floats


class Stopping(ABC):
    depends_on_price_list: bool  # people stop only at the prices that they are asked, so the curve has steps
    estimates_sd_a: bool  # otherwise the SD of a, given b and c, is 1 and sets the predictor's scale
    prior_width: int  # of the predictor's scale, against that of normal scores

    @abstractmethod
    def slope_names(self, count: int) -> list[str]: ...

    @abstractmethod
    def labels(self, at_reference: str, knots: list[float]) -> list[str]:
        """Of the intercept and the slopes."""

    @abstractmethod
    def slope_ends(self, log_knots: Floats) -> Floats | float:
        """The log price up to which each slope acts."""

    @abstractmethod
    def slopes(self, parameters: Floats) -> Floats:
        """From the slopes as they are sampled and reported."""

    @abstractmethod
    def segment_slopes(self, parameters: Floats) -> Floats:
        """The predictor's whole slope between each knot and the next."""

    @abstractmethod
    def draw_stopped(self, predictor: Floats, random: np.random.Generator, asked: Bools | bool = True) -> Bools:
        """As (people, prices): who has stopped by each price that they are asked."""


class Breakpoint(Stopping):
    """Each person has stopped wherever their predictor is positive, whatever they are asked."""

    depends_on_price_list = False
    estimates_sd_a = False
    prior_width = 1

    def slope_names(self, count: int) -> list[str]:
        return [f"log_slope{at + 1}" for at in range(count)]

    def labels(self, at_reference: str, knots: list[float]) -> list[str]:
        starts, ends = ["", *(f" from {knot:g}" for knot in knots)], [*(f" up to {knot:g}" for knot in knots), ""]
        slopes = [f"Log slope of stopping{start}{end}" for start, end in zip(starts, ends, strict=True)]
        return [f"Stopping function {at_reference}", *slopes]

    def slope_ends(self, log_knots: Floats) -> Floats:
        return np.r_[log_knots, np.inf]

    def slopes(self, parameters: Floats) -> Floats:
        return np.exp(parameters)

    def segment_slopes(self, parameters: Floats) -> Floats:
        return self.slopes(parameters)

    def draw_stopped(self, predictor: Floats, random: np.random.Generator, asked: Bools | bool = True) -> Bools:
        return asked & (predictor > 0)


class Hazard(Stopping):
    """The predictor is the log odds of stopping at each price asked. Its slopes add up, knot by knot."""

    depends_on_price_list = True
    estimates_sd_a = True
    prior_width = 2

    def slope_names(self, count: int) -> list[str]:
        return [f"beta1{at}" for at in range(count)]

    def labels(self, at_reference: str, knots: list[float]) -> list[str]:
        end = f" up to {knots[0]:g}" if knots else ""
        changes = [f"Change in that slope at {knot:g}" for knot in knots]
        return [f"Log odds of stopping {at_reference}", f"Slope of those log odds on log price{end}", *changes]

    def slope_ends(self, log_knots: Floats) -> float:
        return np.inf

    def slopes(self, parameters: Floats) -> Floats:
        return parameters

    def segment_slopes(self, parameters: Floats) -> Floats:
        return parameters.cumsum(axis=-1)

    def draw_stopped(self, predictor: Floats, random: np.random.Generator, asked: Bools | bool = True) -> Bools:
        return np.logical_or.accumulate(asked & (predictor > random.logistic(size=predictor.shape)), axis=1)


FORMS = {"breakpoint": Breakpoint(), "hazard": Hazard()}
