"""Axes: log price with a place for a free price, and values on a linear or a log scale."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from demandpool.report.figures.style import INK, PALE, Chart, fixed_layer, quantity, wrapped

FREE_GAP, MARGIN = 0.14, 0.03  # as shares of the positive prices' span
PLAIN = "format(datum.value, ',~g')"


def log_ticks(low: float, high: float, most: int) -> list[float]:
    """The finest round steps of which no more than `most` fit."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    fine = (1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)
    for steps in (fine, (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        rounds = (float(f"{step}e{power}") for power in powers for step in steps)
        if len(ticks := [tick for tick in rounds if low <= tick <= high]) <= most:
            return ticks if len(ticks) > 1 else [float(f"{end:.3g}") for end in (low * 1.01, high / 1.01)]
    return ticks[:: math.ceil(len(ticks) / most)]


def titled(name: str, units: dict[str, str]) -> str:
    """`name` says in its words whether it is a price, spending or consumption."""
    words, per = name.lower(), f" per {units['time_frame'].removeprefix('per ')}" if "time_frame" in units else ""
    if "price" in words:
        unit = units.get("currency")
    elif "expenditure" in words:
        unit = units.get("currency") and units["currency"] + per
    else:
        unit = (amount := units.get("unit") or units.get("commodity")) and amount + per
    return f"{name} ({unit})" if unit and any(word in words for word in ("price", "expenditure", "consum")) else name


def value_axis(
    name: str, title: str | None, values: Iterable[float | None], length: int, log: bool = False, zero: bool = True
) -> Chart:
    axis: Chart = {"title": title and wrapped(title, length + 50, 5.6), "labelExpr": PLAIN}
    positive = [value for value in values if value is not None and value > 0]
    if not (log and positive):
        return quantity(name, axis=axis | {"tickCount": max(3, length // 55)}, scale={"zero": zero})
    margin = max((max(positive) / min(positive)) ** 0.04, 1.05)
    low, high = min(positive) / margin, max(positive) * margin
    axis |= {"values": log_ticks(low, high, min(max(5, length // 34), 14)), "labelOverlap": "greedy"}
    return quantity(name, axis=axis, scale={"type": "log", "domain": [low, high], "nice": False, "clamp": True})


def share_axis(name: str, title: str | None) -> Chart:
    return quantity(
        name, axis={"title": title, "format": "%", "tickCount": 5, "labelFlush": True}, scale={"domain": [0, 1]}
    )


@dataclass(frozen=True)
class PriceAxis:
    """Zero has no place on a log scale, so a free price stands to the left of a break in the axis."""

    low: float
    high: float
    free: bool
    width: int
    title: str

    @classmethod
    def of(cls, prices: Iterable[float], width: int, units: dict[str, str]) -> "PriceAxis":
        asked = set(prices)
        positive = sorted(asked - {0}) or [1.0]
        return cls(positive[0], positive[-1], 0 in asked, width, titled("Price", units) + ", log scale")

    def _left(self, share: float) -> float:
        return self.low / max(self.high / self.low, 2) ** share

    @property
    def _gap(self) -> float:
        return max(FREE_GAP, 42 / (self.width - 42))

    def position(self, price: float, nudge: float = 0) -> float:
        """`nudge`, from -1 to 1, keeps several series' free points apart."""
        return price or self._left(self._gap * (1 - 0.25 * nudge))

    def encoding(self) -> Chart:
        start = self._left(1.4 * self._gap if self.free else MARGIN)
        ticks = log_ticks(self.low / 1.02, self.high * 1.02, min(max(3, self.width // 42), 14))
        axis = {
            "title": self.title,
            "titleLimit": self.width + 40,
            "values": [self.position(0), *ticks] if self.free else ticks,
            "labelExpr": f"datum.value < {self.low / 1.03!r} ? 'Free' : {PLAIN}",
            "labelOverlap": "greedy",
        }
        scale = {"type": "log", "domain": [start, self.high * self.low / self._left(MARGIN)], "nice": False}
        return quantity("position", axis=axis, scale=scale)

    def break_marks(self) -> list[Chart]:
        at = {"x": {"datum": self._left(self._gap * 0.45), "type": "quantitative"}, "y": {"value": "height"}}
        slashes = {"shape": "M-1,1L-0.2,-1M0.2,1L1,-1", "size": 80, "strokeWidth": 1, "opacity": 1}
        return [fixed_layer("point", at, color=INK, **slashes)] if self.free else []

    def shade_unasked(self, lowest: float, highest: float) -> list[Chart]:
        spans = [(start, end) for start, end in ((self.low, lowest), (highest, self.high)) if start < end]
        return [
            fixed_layer("rect", {"x": {"datum": start, "type": "quantitative"}, "x2": {"datum": end}}, color=PALE)
            for start, end in spans
        ]


def scale_title(title: str, log: bool) -> str:
    return f"{title}, log scale" if log else title
