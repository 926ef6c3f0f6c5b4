"""Presets, and the priors that each form of the model takes."""

import pytest

from demandpool.demand.model.sample import prepare
from demandpool.errors import InputError, validated
from demandpool.registry import any_spec
from tests.support import EXAMPLE, dataset


def resolved(**spec):
    return prepare([dataset(EXAMPLE)], validated(any_spec(), spec, "spec"))


def test_the_published_preset_is_the_papers_section_4():
    sample = resolved(preset="published", covariates=["male"])
    wide, vague, up_to_10 = {"mean": 0, "sd": 2}, {"mean": 0, "sd": 1000}, {"upper": 10}
    assert sample.spec.priors.model_dump(exclude_none=True) == {
        **dict.fromkeys(["beta0", "beta10", "beta11", "beta_x"], wide),
        **dict.fromkeys(["log_q0", "gamma_x", "delta"], vague),
        **{f"tau_{name}": up_to_10 for name in sample.model.families[:-1]},
        "alpha0": {"lower": 0, "upper": 100},
        "alpha_x": {"lower": -10, "upper": 10},
        "sigma": up_to_10,
        "covariance": {"df": 3, "scale": [[1, 0.1, 0.1], [0.1, 1, 0.1], [0.1, 0.1, 1]]},
    }
    assert sample.model.families == ["beta0", "beta10", "beta11", "log_q0", "alpha0", "delta"]
    assert (sample.model.price_shift, sample.model.knots, sample.model.reference_price) == (0.001, [1], None)
    assert set(sample.people.covariates[:, 0]) == {0, 1}


@pytest.mark.parametrize("preset", ["default", "published"])
@pytest.mark.parametrize("cessation", ["breakpoint", "hazard"])
@pytest.mark.parametrize("alpha_link", ["log", "identity"])
def test_every_form_resolves_to_a_spec_that_resolves_to_itself(preset, cessation, alpha_link):
    first = resolved(preset=preset, cessation=cessation, alpha_link=alpha_link, knots=[0.2, 1, 2])
    assert all(first.spec.priors.of(name) for name in first.model.families)
    again = resolved(**first.spec.model_dump())
    assert (again.spec, again.model) == (first.spec, first.model)


def test_a_prior_that_is_given_replaces_only_itself():
    priors = resolved(priors={"covariance": {"a_on_c": {"sd": 9}}, "log_delta": {"lower": 1, "upper": 2}}).spec.priors
    assert (priors.covariance.a_on_c.sd, priors.covariance.a_on_b.sd, priors.log_delta.upper) == (9, 1.5, 2)


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"priors": {"alpha0": {"upper": 9}}}, "spec.priors.alpha0"),
        ({"priors": {"tau_log_delta": {"scale": 1}}}, "spec.priors.tau_log_delta"),
        ({"priors": {"beta0": {"sd": 0}}}, "spec.priors.beta0.sd"),
        ({"priors": {"beta0": {"lower": 3, "upper": 1}}}, "spec.priors.beta0"),
        ({"priors": {"covariance": {"log_sd_a": {"sd": 1}}}}, "spec.priors.covariance.log_sd_a"),
        ({"priors": {"covariance": {"df": 3, "scale": [[1, 2, 0], [2, 1, 0], [0, 0, 1]]}}}, "spec.priors.covariance"),
        ({"preset": "published", "max_price": 0.5}, "spec.knots"),
        ({"kind": "other"}, "spec"),
    ],
)
def test_what_cannot_apply_is_refused_by_name(spec, field):
    with pytest.raises(InputError) as refusal:
        resolved(**spec)
    assert refusal.value.place == {"field": field}
