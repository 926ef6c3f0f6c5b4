"""The extra-sum-of-squares test: do several curves fit as well with one alpha, or one Q0, as each with its own?"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from demandpool.classic.least_squares import AnswerSeries
from demandpool.classic.spec import LEAST_K, MOST_K, ClassicCurve, Shared
from demandpool.summaries import finite
from demandpool.types import Floats

WIDEST_LOG = 30  # how far from its start a parameter may wander


class ExtraSquares(NamedTuple):
    shared: float
    f: float | None
    df: int
    residual_df: int
    p: float | None


def extra_squares(series: AnswerSeries, curves: list[ClassicCurve], shared: Shared, own_k: bool) -> ExtraSquares:
    """`curves` are the series' own fits. Where each has its own k, it keeps one."""
    own = np.log([[each.q0, each.alpha, each.k or 1] for each in curves])  # type: ignore[arg-type]
    column = ["q0", "alpha"].index(shared)
    starts = np.quantile(own[:, column], [0.5, 0, 1])
    squares, value = min(_fit_with_one(series, own, column, start, own_k) for start in starts)
    separate = sum(each.residual_squares or 0 for each in curves)
    df, residual_df = len(curves) - 1, sum(each.n - 2 - own_k for each in curves)
    with np.errstate(divide="ignore", invalid="ignore"):  # curves that fit exactly give no test
        f = np.maximum(squares - separate, 0) / df / (separate / residual_df)
    return ExtraSquares(value, finite(f), df, residual_df, finite(fdtrc(df, residual_df, f)))


def _fit_with_one(series: AnswerSeries, own: Floats, column: int, start: float, own_k: bool) -> tuple[float, float]:
    """The least sum of squares, and the shared value. `own` has each curve's log Q0, log alpha and log k."""
    from scipy.optimize import least_squares  # slow to import

    series.tick()
    count, free, roots = len(own), [1 - column, 2] if own_k else [1 - column], np.sqrt(series.weights)

    def curves_at(at: Floats) -> tuple[Floats, Floats, Floats]:
        logs = own.copy()
        logs[:, column], logs[:, free] = at[0], at[1:].reshape(count, -1)
        q0, alpha, k = np.exp(logs.T)
        return q0, alpha * q0, k

    def residuals(at: Floats) -> Floats:
        return (roots * (series.predicted(*curves_at(at)) - series.values)).ravel()

    def jacobian(at: Floats) -> Floats:
        slopes = series.slopes(*curves_at(at), own_k) * roots[..., None]
        of_each = np.einsum("spf,st->sptf", slopes[..., free], np.eye(count))
        return np.c_[slopes[..., column].ravel(), of_each.reshape(roots.size, -1)]

    first, lowest, highest = own.copy(), own - WIDEST_LOG, own + WIDEST_LOG
    lowest[:, 2], highest[:, 2] = np.log([LEAST_K, MOST_K])
    if column == 0:  # keep each curve's rate, alpha times Q0
        first[:, 1] += np.clip(own[:, 0] - start, -WIDEST_LOG, WIDEST_LOG)
    bounds = np.r_[start - WIDEST_LOG, lowest[:, free].ravel()], np.r_[start + WIDEST_LOG, highest[:, free].ravel()]
    found = least_squares(residuals, np.r_[start, first[:, free].ravel()], jacobian, bounds, ftol=1e-12, xtol=1e-12)
    return 2 * found.cost + series.within.sum(), np.exp(found.x[0])
