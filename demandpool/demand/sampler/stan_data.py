"""The model and its people as the Stan programs take them."""

import numpy as np
from numpy.polynomial import chebyshev, polynomial

from demandpool.data.covariates import PARTS
from demandpool.demand.model.parameters import Parameters, Regressions
from demandpool.demand.model.patterns import Patterns, distinct_prices
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import (
    Grid,
    Nodes,
    Own,
    breakpoint_bounds,
    by_person,
    consumption_part,
)
from demandpool.demand.model.structure import DemandModel
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.quadratic import Quadratic
from demandpool.demand.sampler.quadrature import HazardRule, Rule
from demandpool.stan.program import StanData
from demandpool.types import Floats, Ints


def collapsed_data(priors: PriorTable, rule: Rule, at: Parameters) -> StanData:
    """Scaled so that nothing underflows near `at`."""
    model, people, nodes = priors.layout.model, rule.people, rule.nodes
    peak = rule.highest(rule.log_weight + consumption_part(model, people, Own.of(people, at), nodes).log_density)
    constant = -0.5 * (people.purchases + 1) * np.log(2 * np.pi)
    # Stan's sum over nodes leaves out the factors that are the same at every node.
    offset = peak - constant + people.purchases * np.log(at.sigma)
    data = {
        "Q": nodes.at.shape[1],
        "H": len(rule.first_rows) - 1,
        "first_row": rule.first_rows + 1,
        "person_weight": rule.person_weight,
        "nodes": nodes.at,
        "log_weight": rule.log_weight - offset[:, None],
        "shape_mean": nodes.shape_mean,
        "shape_squares": nodes.shape_squares,
        "shape_products": nodes.shape_products,
        "log_likelihood_offset": rule.person_weight @ (offset + constant),
    }
    if rule.hazard:
        stopping = _pattern_data(model, people, rule.hazard)
    else:
        likeliest = rule.log_mass.argmax(axis=1)
        stopping = _interval_data(model, people, at, nodes.at[np.arange(len(people)), likeliest])
    return _common_data(priors, people) | _NO_PATTERNS | data | stopping | remainder_data()


def remainder_data(full: Quadratic | None = None, coarse: Quadratic | None = None) -> StanData:
    """What a coarse rule misses of the full likelihood, to second order; by default, nothing."""
    if full is None or coarse is None:
        return {"R": 0, "centre": [], "remainder_gradient": [], "remainder_information": []}
    return {
        "R": len(full.centre),
        "centre": full.centre,
        "remainder_gradient": full.gradient - coarse.gradient,
        "remainder_information": full.information - coarse.information,
    }


def direct_data(priors: PriorTable, people: People, at: Parameters, grids: list[Grid]) -> StanData:
    model = priors.layout.model
    mean, variance = by_person(grids, [np.column_stack(grid.moments()) for grid in grids]).T
    # The population's part is taken out of each person's posterior, and Stan puts it back at each draw.
    var_c = Regressions.of(at.covariance).var_c
    precision = np.maximum(1 / variance - 1 / var_c, 1e-3 / var_c)
    data = {
        "log_alpha": int(model.alpha_link == "log"),
        "W": people.prices.shape[1],
        "prices": people.prices,
        "log_quantity": people.log_quantity,
        "rough_alpha": mean + (mean - Own.of(people, at).mean_alpha) / (var_c * precision),
        "rough_precision": precision,
    }
    if not model.hazard:
        none = {"H": 0, "answer_person": [], "answer_price": [], "answer_stopped": []}
        return _common_data(priors, people) | data | none | _interval_data(model, people, at, mean)
    patterns = Patterns.of(people)
    person, price = patterns.asked[patterns.of_person].nonzero()
    stopped = (patterns.stopped[patterns.of_person[person]]) & (
        price == patterns.stop_price[patterns.of_person[person]]
    )
    answers = {"H": len(person), "answer_person": person + 1, "answer_price": price + 1, "answer_stopped": stopped * 1}
    return _common_data(priors, people) | data | answers | _price_data(model, patterns.price_study, patterns.prices)


def _common_data(priors: PriorTable, people: People) -> StanData:
    layout, model = priors.layout, priors.layout.model
    return priors.stan_data() | {
        "hazard": int(model.hazard),
        "log_delta": int(model.delta_link == "log"),
        "K": layout.studies,
        "J": layout.families,
        "V": layout.varying,
        "P": [len(model.terms_on(part)) for part in PARTS],
        "G": layout.shared,
        "fixed_unit": layout.fixed_unit,
        "on_stopping": layout.on_stopping,
        "N": len(people),
        "study": people.study + 1,
        "covariates": people.covariates[:, [term for term, _ in layout.effects]],
        "purchases": people.purchases,
        "mean_log_quantity": people.mean_log_quantity,
        "squares": (people.log_quantity**2).sum(axis=1),
        **{name: [] for name in ("inner_end", "outer_end", "side", "closed")},
    }


def _price_data(model: DemandModel, study: Ints, prices: Floats) -> StanData:
    return {"T": len(prices), "price_study": study + 1, "price_basis": model.stopping_basis(prices)}


def _interval_data(model: DemandModel, people: People, at: Parameters, alpha: Floats) -> StanData:
    """Each breakpoint's interval, mirrored into the tail in which it lies at the person's likeliest alpha."""
    own = Own.of(people, at)
    given = consumption_part(model, people, own, Nodes.of(model, people, alpha[:, None]))
    low, high = breakpoint_bounds(model, people, own, given)
    from_zero = (high < -low)[:, 0]
    inner = np.where(from_zero, people.first_zero, people.last_purchase)
    outer = np.where(from_zero, people.last_purchase, people.first_zero)
    closed = ~np.isnan(outer)
    study, prices, end = distinct_prices(np.tile(people.study, 2), np.r_[inner, np.where(closed, outer, inner)])
    return _price_data(model, study, prices) | {
        "side": np.where(from_zero, 1, -1),
        "closed": closed.astype(int),
        "inner_end": end[: len(people)] + 1,
        "outer_end": end[len(people) :] + 1,
    }


_NO_PATTERNS: StanData = dict.fromkeys(["C", "S", "A", "L", "mean_reach", "a_reach"], 0) | {
    name: []
    for name in (
        "pattern",
        "asked",
        "last_pattern",
        "last_price",
        "stop_price",
        "stopped",
        "pattern_purchases",
        "mean_knots",
        "to_coefficients",
    )
}


def _pattern_data(model: DemandModel, people: People, rule: HazardRule) -> StanData:
    patterns, studies = Patterns.of(people), np.arange(len(model.studies) + 1)
    last_price = patterns.price_study.searchsorted(studies)
    pattern, price = patterns.asked.nonzero()
    asked = np.zeros((len(patterns.stopped), np.diff(last_price).max()), int)
    asked[pattern, price - last_price[patterns.price_study[price]]] = 1
    knots = chebyshev.chebpts1(rule.means)
    return _price_data(model, patterns.price_study, patterns.prices) | {
        "C": len(asked),
        "S": asked.shape[1],
        "A": rule.values,
        "L": rule.means,
        "pattern": patterns.of_person + 1,
        "asked": asked,
        "last_pattern": people.study[patterns.first_member].searchsorted(studies),
        "last_price": last_price,
        "stop_price": patterns.stop_price + 1,
        "stopped": patterns.stopped.astype(int),
        "pattern_purchases": people.purchases[patterns.first_member],
        "mean_reach": rule.mean_reach,
        "a_reach": rule.a_reach,
        "mean_knots": knots,
        "to_coefficients": np.linalg.inv(polynomial.polyvander(knots, rule.means - 1)).T,
    }
