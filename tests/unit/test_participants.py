"""People's estimates against brute force and against the values that they were simulated from."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax

from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.participants.estimates import INDICES
from demandpool.demand.results.participants.results import PersonEstimate
from demandpool.demand.results.participants.scoring import NewPerson, Scorer
from demandpool.errors import InputError
from tests.people import PRICES, draw_people, true_indices
from tests.support import known_posterior, published_truth, repeated, truth

SPEC = DemandSpec(covariates=["male"])
COVARIATES = [{"name": "male", "share": 0.5, "beta_x": 0.3, "gamma_x": 0.2, "alpha_x": -0.1}]
DESIGNS = {
    "breakpoint": truth(sizes=(200, 200), knots=[0.5], values={"log_slope2": -0.4, "Sigma[1,2]": -0.3}),
    "hazard": published_truth(sizes=(200, 200), covariates=COVARIATES),
}


def uncertain(design):
    """A posterior whose draws differ, as those of a small fit do."""
    found, parameters = known_posterior(design, np.array([[0.0], [1.0]]))
    draws, random = repeated(parameters, 128), np.random.default_rng(1)
    draws = replace(draws, studies=draws.studies + random.normal(0, 0.05, draws.studies.shape))
    return replace(found, draws=draws, new_study=draws.population)


def person(quantities, study="S0", prices=PRICES, **more):
    given = {"prices": prices[: len(quantities)].tolist(), "quantities": quantities, "covariates": {"male": 1}}
    return NewPerson(study=study, **given | more)


def brute_force(posterior, quantities):
    """Draws from the prior, weighted by the likelihood as the model states it, within each draw of the parameters."""
    model, random, prices = posterior.model, np.random.default_rng(0), PRICES[: len(quantities)]
    bought, found, weights = np.array(quantities) > 0, [], []
    for index in range(0, len(posterior.draws), 2):
        parameters = posterior.draws[index]
        people = draw_people(model, parameters, parameters.studies[0], np.ones((12_000, 1)), random)
        odds = model.threshold(parameters.studies[0], prices) + people.stopping[:, None]
        stops = expit(odds) if model.cessation == "hazard" else odds > 0
        residuals = np.log(np.array(quantities)[bought]) - people.log_curve(prices[bought])
        log_weight = np.log(np.where(bought, 1 - stops, stops) + 1e-300).sum(axis=1)
        weight = softmax(log_weight - (residuals**2).sum(axis=1) / (2 * parameters.sigma**2))
        kept = random.choice(len(weight), 300, p=weight)
        found.append(true_indices(model, people[kept], prices[-1], np.inf if bought[-1] else prices[-1]))
        weights.append(1 / (weight**2).sum())
    assert sum(weights) > 2000
    return {name: np.concatenate([each[name] for each in found]) for name in INDICES}


@pytest.mark.parametrize("form", DESIGNS)
@pytest.mark.parametrize("quantities", [[0], [18, 0], [30, 25], [22, 20, 18, 18, 15, 12, 8, 0]], ids=str)
def test_quantiles_match_brute_force(form, quantities):
    posterior = uncertain(DESIGNS[form])
    if quantities in ([0], [18, 0]):  # make so early a stop common enough for draws from the prior to find
        posterior.draws.studies[..., 0] += 4 if form == "breakpoint" else 15
    (ours,) = Scorer(posterior, SPEC).score([person(quantities)])
    for name, values in brute_force(posterior, quantities).items():
        for statistic, share in {"lower": 0.025, "median": 0.5, "upper": 0.975}.items():
            value, slack = (
                np.inf if ours[name][statistic] is None else ours[name][statistic],
                0.012 + 0.04 * (share == 0.5),
            )
            low, high = sorted([value * 0.995, value * 1.005])
            assert (values < low).mean() - slack < share < (values <= high).mean() + slack, (name, statistic)


@pytest.mark.parametrize("new_study", [False, True])
def test_intervals_cover_and_probabilities_are_calibrated(new_study):
    design, random, count = DESIGNS["breakpoint"], np.random.default_rng(3), 1000
    posterior, parameters = known_posterior(design, np.array([[0.0], [1.0]]))
    draws, model = repeated(parameters, 256), posterior.model
    spread = np.r_[parameters.tau, 0]
    posterior = replace(posterior, draws=draws, new_study=random.normal(draws.population, spread))
    values = random.normal(parameters.population, spread, (count, len(spread))) if new_study else parameters.studies[0]
    male = random.binomial(1, 0.5, (count, 1))
    people = draw_people(model, parameters, values, male, random)
    asked = [
        person(own.tolist(), None if new_study else "S0", covariates={"male": int(x)})
        for own, x in zip(people.answers(model, parameters.sigma, random), male[:, 0], strict=True)
    ]
    scores = Scorer(posterior, SPEC).score(asked)
    for name, true in true_indices(model, people).items():
        lower, upper = (np.array([each[name][end] for each in scores]) for end in ("lower", "upper"))
        assert 0.93 < ((lower * 0.999 <= true) & (true <= upper * 1.001)).mean() < (0.99 if name == "pmax" else 0.97), (
            name
        )
    answers = np.array([p for each in scores for p in each["answer_probabilities"] if p is not None])
    assert np.quantile(answers, [0.01, 0.1, 0.5]) == pytest.approx([0.01, 0.1, 0.5], rel=0.25)
    assert sum(each["outlying"] for each in scores) <= 2
    if new_study:
        percentiles = np.array([each["intensity"]["percentile"] for each in scores])
        assert np.quantile(percentiles, [0.1, 0.5, 0.9]) == pytest.approx([10, 50, 90], abs=4)


@pytest.fixture(scope="module")
def scorer():
    return Scorer(uncertain(DESIGNS["breakpoint"]), SPEC)


def test_flags(scorer):
    usual = [22, 20, 20, 18, 15, 12, 9, 6, 0]
    cases = [usual, [22, 20, 200, *usual[3:]], [100 * each for each in usual], [20] * 11]
    fine, slip, huge, steady = (PersonEstimate(**each) for each in scorer.score(list(map(person, cases))))
    assert (fine.outlying, fine.outlying_prices, fine.pmax_at_edge) == (False, [], False)
    assert slip.prices[np.nanargmin(np.array(slip.answer_probabilities, float))] == 0.05 in slip.outlying_prices
    assert (huge.outlying, huge.intensity.percentile) == (True, 100)
    assert (steady.pmax.median, steady.pmax_at_edge, steady.breakpoint_beyond_prices) == (5, True, True)


def test_zero_throughout_and_curves():
    scorer = Scorer(uncertain(DESIGNS["breakpoint"]), SPEC.model_copy(update={"after_first_zero": "drop_answers"}))
    never, some = scorer.score([person([0] * 11), person([22, 20, 20, 18, 0, 0, 3])], [0, 0.1, 0.15, 0.2])
    assert (never["bought_after_zero"], some["bought_after_zero"]) == (False, True)
    assert [never[name]["upper"] for name in ("intensity", "pmax", "omax", "breakpoint")] == [0, 0, 0, 0]
    assert some["prices"] == [0, 0.02, 0.05, 0.1, 0.2]
    stopped, consumption = some["curves"]["stopped"], some["curves"]["consumption"]["median"]
    assert stopped[1] == 0 < stopped[2] < stopped[3] == 1
    assert consumption[0] == pytest.approx(some["intensity"]["median"], rel=1e-3)
    assert consumption[3] == 0


def test_lapses_are_flagged_and_leave_a_persons_estimates_alone(scorer):
    lapsed, skipped = scorer.score([person([zero, 20, zero, 18, 15, 0, 0]) for zero in (0, None)])
    assert (lapsed["bought_after_zero"], lapsed["lapse_prices"]) == (True, [0, 0.05])
    assert skipped == lapsed | {"bought_after_zero": False, "lapse_prices": []}
    assert lapsed["omax"]["lower"] > 2


def test_one_person_without_estimates_stops_nobody_else(scorer):
    people = [person([None]), person([9, 8], covariates={"Male": None}), person([9, 8]), person([1e12, 1e-9, 1e12])]
    scores = scorer.score(people)
    assert [each["reason"] for each in scores] == ["no usable answer", "covariate male is blank", None, None]
    assert scores[2] == scorer.score([person([8, 9], prices=PRICES[1::-1])])[0]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"study": "S9"}, "study"),
        ({"covariates": {}}, "covariates"),
        ({"covariates": {"male": "yes"}}, "covariates.male"),
    ],
)
def test_refusals_name_the_person(scorer, change, field):
    with pytest.raises(InputError) as refusal:
        scorer.score([person([9, 8]), person([9, 8], **change)])
    assert refusal.value.place == {"field": f"people.1.{field}"}
