"""The model and its people as the Stan programs take them."""

import numpy as np

from demandpool.data.covariates import PARTS
from demandpool.demand.model.consumption_likelihood import PersonParameters, consumption_part
from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.people import People
from demandpool.demand.model.person_posterior import Grid, by_person
from demandpool.demand.model.shape_series import ShapeRange, ShapeSeries
from demandpool.demand.sampler.person_effects import NO_PERSON_EFFECTS
from demandpool.demand.sampler.prior_table import PriorTable
from demandpool.demand.sampler.quadratic import Quadratic
from demandpool.demand.sampler.quadrature import Rule
from demandpool.demand.sampler.stopping import stopping_sampler
from demandpool.stan.program import StanData

NEARBY_SHAPES = 1e-3


def collapsed_data(priors: PriorTable, rule: Rule, at: Parameters, shapes: ShapeRange | None = None) -> StanData:
    """Scaled so that nothing underflows near `at`. With no range of shapes, it serves only for derivatives there."""
    model, people, nodes = priors.layout.model, rule.people, rule.nodes
    peak = rule.highest(
        rule.log_weight + consumption_part(model, people, PersonParameters.of(people, at), nodes).log_density
    )
    constant = -0.5 * (people.purchases + 1) * np.log(2 * np.pi)
    # Stan's sum over nodes leaves out the factors that are the same at every node.
    offset = peak - constant + people.purchases * np.log(at.sigma)
    series = ShapeSeries.of(model, people, nodes, shapes or ShapeRange(float(np.log(at.shape)), NEARBY_SHAPES, 3))
    mean, squares, products = series.coefficients.swapaxes(1, 2)
    data = {
        "n_nodes": nodes.at.shape[1],
        "n_people": len(rule.first_rows) - 1,
        "first_row": rule.first_rows + 1,
        "person_weight": rule.person_weight,
        "nodes": nodes.at,
        "log_weight": rule.log_weight - offset[:, None],
        "n_powers": series.range.powers,
        "mean_series": mean,
        "squares_series": squares,
        "products_series": products,
        "shape_middle": series.range.middle,
        "shape_reach": series.range.reach,
        "log_likelihood_offset": rule.person_weight @ (offset + constant),
    }
    return _common_data(priors, people) | stopping_sampler(model).collapsed_data(rule, at) | data | remainder_data()


def remainder_data(full: Quadratic | None = None, coarse: Quadratic | None = None) -> StanData:
    """What a coarse rule misses of the full likelihood, to second order; by default, nothing."""
    if full is None or coarse is None:
        return {"n_remainder": 0, "centre": [], "remainder_gradient": [], "remainder_information": []}
    return {
        "n_remainder": len(full.centre),
        "centre": full.centre,
        "remainder_gradient": full.gradient - coarse.gradient,
        "remainder_information": full.information - coarse.information,
    }


def direct_data(priors: PriorTable, people: People, at: Parameters, grids: list[Grid]) -> StanData:
    model = priors.layout.model
    mean, variance = by_person(grids, [np.column_stack(grid.moments()) for grid in grids]).T
    # The population's part is taken out of each person's posterior, and Stan puts it back at each draw.
    own = PersonParameters.of(people, at)
    var_c = np.ravel(own.chain.var_c)
    precision = np.maximum(1 / variance - 1 / var_c, 1e-3 / var_c)
    data = {
        "log_alpha": int(model.alpha_link == "log"),
        "fixed_shape": model.fixed_shape,
        "most_purchases": people.prices.shape[1],
        "prices": people.prices,
        "log_quantity": people.log_quantity,
        "rough_alpha": mean + (mean - own.mean_alpha) / (var_c * precision),
        "rough_precision": precision,
    }
    return _common_data(priors, people) | stopping_sampler(model).direct_data(people, at, mean) | data


def _common_data(priors: PriorTable, people: People) -> StanData:
    layout, model = priors.layout, priors.layout.model
    return (
        priors.stan_data()
        | NO_PERSON_EFFECTS
        | {
            "log_delta": int(model.delta_link == "log"),
            "estimates_shape": int(model.estimates_shape),
            "n_pulled": 0,
            "peak": [],
            "pull": [],
            "n_studies": layout.studies,
            "n_families": layout.families,
            "n_varying": layout.varying,
            "n_terms": [len(model.terms_on(part)) for part in PARTS],
            "n_shared": layout.shared,
            "fixed_unit": layout.fixed_unit,
            "on_stopping": layout.on_stopping,
            "n_rows": len(people),
            "study": people.study + 1,
            "covariates": people.covariates[:, [term for term, _ in layout.effects]],
            "purchases": people.purchases,
            "mean_log_quantity": people.mean_log_quantity,
            "squares": people.squares,
        }
    )
