"""From series of answers to classic curves, with their errors and indices."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import stdtrit

from demandpool.classic.least_squares import LN10, AnswerSeries
from demandpool.classic.spec import ClassicCurve, Equation
from demandpool.demand.model.equation import DemandCurve
from demandpool.types import Floats, Ints

TOO_FEW = "Too few answers"
NO_FALL = "Consumption is flat or rises with price"
AT_ONCE = "Consumption falls all at once, so alpha has no best value"
NO_K = "The answers give k no best value"
NO_PEAK = "Spending has no peak where k is below 1.18"
LENGTH_RATIO = 4


def by_length(points: pl.DataFrame) -> tuple[Ints, list[pl.DataFrame]]:
    """Each series' place among the batches, and the batches, numbered afresh. One long series then pads no others."""
    lengths = np.bincount(points["series"].to_numpy())
    batch = np.emath.logn(LENGTH_RATIO, np.maximum(lengths / np.median(lengths), 1)).astype(int)
    of_point = batch[points["series"].to_numpy()]
    parts = [points.filter(of_point == each).with_columns(pl.col("series").rle_id()) for each in np.unique(batch)]
    return np.argsort(np.argsort(batch, kind="stable")), parts


def series_of(points: pl.DataFrame, count: int, equation: Equation, pooled: bool = False) -> AnswerSeries:
    """From rows of series, price and quantity, in order. Pooled answers may share a price."""
    value, asked = pl.col("quantity"), np.zeros((count, 2))
    ends = points.group_by("series").agg(lowest=pl.min("price"), highest=pl.max("price"))
    asked[ends["series"].to_numpy()] = ends.drop("series").to_numpy()
    if equation == "exponential":
        points, value = points.filter(value > 0), value.log10()
    if pooled:
        points = (
            points.group_by("series", "price")
            .agg(value=value.mean(), weight=pl.len(), within=value.var(0) * pl.len())
            .sort("series", "price")
        )
    else:
        points = points.select("series", "price", value=value, weight=1, within=0.0)
    row, place = (
        points["series"].to_numpy(),
        points.select(pl.int_range(pl.len()).over("series")).to_series().to_numpy(),
    )
    table = np.zeros((4, count, place.max(initial=0) + 1))
    table[:, row, place] = points.select("price", "value", "weight", "within").to_numpy().T
    return AnswerSeries(equation, table[0], table[1], table[2], table[3].sum(axis=1), asked)


def fittable(series: AnswerSeries, parameters: int) -> NDArray[np.object_]:
    """For each series: why it is not, or None."""
    zeros = ", once zeros are dropped" if series.equation == "exponential" else ""
    enough = (series.weights > 0).sum(axis=1) > parameters
    return np.array([TOO_FEW + zeros, NO_FALL + zeros, None])[enough * (1 + series.falls)]


def fit_curves(series: AnswerSeries, k: float | None, interval: float) -> pl.DataFrame:
    """A row of ClassicCurve for each series. With no k, each has its own."""
    own_k = k is None
    reason = fittable(series, 2 + own_k)
    tried = np.flatnonzero(~reason.astype(bool))
    some, ks = series[tried], np.full(len(tried), k or np.nan)
    if own_k:
        best_k = some.own_k()
        ks, reason[tried[~best_k.inside]] = np.exp(best_k.at), NO_K
    best = some.best_rate(ks)
    slow = np.exp(best.at) * some.prices.max(axis=1) < 1
    reason[tried[~best.inside]] = np.where(slow, NO_FALL, AT_ONCE)[~best.inside]
    converged = ~reason.astype(bool)
    good = converged[tried]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):  # what does not exist becomes null
        found = _describe(some[good], np.exp(best.at[good]), ks[good], own_k, interval)
    table = np.full((len(found), len(reason)), np.nan)
    table[:, converged] = np.nan_to_num(list(found.values()), nan=np.nan, posinf=np.nan, neginf=np.nan)
    columns = dict(zip(found, table, strict=True))
    reason[converged & np.isnan(columns["pmax"])] = NO_PEAK
    frame = pl.DataFrame(columns, nan_to_null=True).with_columns(
        pl.col("pmax_beyond_prices").cast(pl.Boolean),
        converged=converged,
        reason=pl.Series(reason.tolist(), dtype=pl.String),
        n=series.weights.sum(axis=1).astype(int),
    )
    return frame.select(list(ClassicCurve.model_fields))


def _describe(series: AnswerSeries, rate: Floats, k: Floats, own_k: bool, interval: float) -> dict[str, Floats]:
    q0, squares = series.best_level(rate, k)
    count, alpha, squares = series.weights.sum(axis=1), rate / q0, squares + series.within
    freedom = count - 2 - own_k
    covariance = series.covariance(q0, rate, k, own_k) * (squares / freedom)[:, None, None]
    relative, reach = np.sqrt(covariance.diagonal(axis1=1, axis2=2)), stdtrit(freedom, (1 + interval) / 2)
    about_mean = series.values - (np.vecdot(series.weights, series.values) / count)[:, None]
    found = {
        "r_squared": 1 - squares / (np.vecdot(series.weights, about_mean**2) + series.within),
        "residual_squares": squares,
        "residual_sd": np.sqrt(squares / freedom),
        "k_se": k * relative[:, -1] if own_k else np.nan * k,
    }
    for name, value, error in [("q0", q0, q0 * relative[:, 0]), ("alpha", alpha, alpha * relative[:, 1])]:
        found |= {name: value, f"{name}_se": error}
        found |= {f"{name}_lower": value - reach * error, f"{name}_upper": value + reach * error}
    if series.equation == "simplified":
        found |= dict.fromkeys(["k", "alpha_star", "alpha_star_se", "pmax_approximate", "omax_approximate"], np.nan * k)
        found |= {"pmax": 1 / rate, "omax": 1 / (alpha * np.e), "essential_value": 1 / alpha}
    else:
        found |= _with_k(DemandCurve(alpha=rate, delta=k * LN10, intensity=q0), covariance)
    lowest, highest = series.asked.T
    return found | {"pmax_beyond_prices": ((found["pmax"] < lowest) | (found["pmax"] > highest)) + 0 * found["pmax"]}


def _with_k(person: DemandCurve, covariance: Floats) -> dict[str, Floats]:
    k, (pmax, omax) = person.delta / LN10, person.peak()
    approximate, log_rest = (0.083 * k + 0.65) / (person.alpha * k**1.5), np.log1p(-1 / person.delta)
    star = -person.alpha / person.intensity / log_rest
    slopes = np.c_[0 * k, np.ones(len(k)), -1 / ((person.delta - 1) * log_rest)][:, : covariance.shape[1]]
    return {
        "k": k,
        "alpha_star": star,
        "alpha_star_se": star * np.sqrt(np.einsum("si,sij,sj->s", slopes, covariance, slopes)),
        "pmax": pmax,
        "omax": omax,
        "pmax_approximate": approximate,
        "omax_approximate": person.spending(approximate),
        "essential_value": person.essential_value(),
    }
