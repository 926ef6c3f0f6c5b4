"""Averages over people: the share who have stopped, and consumption with them counted as zero."""

from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.structure import DemandModel
from demandpool.demand.results.market.base import Groups, Market
from demandpool.demand.results.market.breakpoint import BreakpointMarket
from demandpool.demand.results.market.hazard import HazardMarket
from demandpool.types import Floats

__all__ = ["Groups", "Market", "market_of"]

MARKETS: dict[str, type[Market]] = {"breakpoint": BreakpointMarket, "hazard": HazardMarket}


def market_of(model: DemandModel, draws: Parameters, values: Floats, groups: Groups, prices: Floats) -> Market:
    return MARKETS[model.cessation](model, draws, values, groups, prices)
