"""Averages over people: the share who have stopped, and consumption with them counted as zero."""

from analysis.market.base import Groups, Market
from analysis.market.breakpoint import BreakpointMarket
from analysis.market.hazard import HazardMarket
from analysis.model import DemandModel
from analysis.parameters import Parameters
from analysis.types import Floats

__all__ = ["Groups", "Market", "market_of"]


def market_of(model: DemandModel, draws: Parameters, values: Floats, groups: Groups, prices: Floats) -> Market:
    return (HazardMarket if model.hazard else BreakpointMarket)(model, draws, values, groups, prices)
