"""Products, logs and splines: their columns, and that they follow their covariates in every question."""

from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicSpline

from demandpool.data.transforms import spline_weights
from demandpool.demand.model.naming import named_parameters
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.results.anchoring import _levels
from demandpool.demand.results.participants.scoring import NewPerson, Scorer
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.questions import QUESTIONS
from demandpool.demand.results.views import views
from demandpool.errors import InputError, validated
from demandpool.labels import in_order
from tests.combined import cases
from tests.support import dataset, truth

RANDOM, SIZE = np.random.default_rng(0), 120
TRAITS = pl.DataFrame(
    {
        "age": RANDOM.integers(18, 70, SIZE).astype(float),
        "dose": RANDOM.choice([0.1, 1, 3, 10], SIZE),
        "arm": RANDOM.choice(["control", "treated"], SIZE, p=[0.7, 0.3]),
        "hours": RANDOM.choice([24, 168, 2160], SIZE),
        "male": RANDOM.integers(0, 2, SIZE),
    }
)
HOURS, LOG_DOSE = {"name": "hours", "categorical": True}, {"name": "dose", "transform": "log"}
AGE_SPLINE = {"name": "age", "spline": 3}
SPECS = [
    ["arm", HOURS, "arm:hours"],
    [HOURS, ["arm", "hours"]],
    ["age", "age:age"],
    ["arm", AGE_SPLINE, "arm:age"],
    [LOG_DOSE, "male", "dose:male"],
    ["age:male:arm"],
]


def sample(covariates, traits=TRAITS):
    answers = traits.with_row_index("id").with_columns(**{"0": 9, "1": 5, "2": 2, "5": 0})
    design = truth()
    spec = {"covariates": covariates, "knots": design.knots, "reference_price": 1, "price_shift": 0.1}
    return prepare([dataset(answers)], validated(DemandSpec, spec))


def known(covariates, traits=TRAITS):
    """A sample, and a posterior of four draws in which only the covariates' effects differ."""
    found = sample(covariates, traits)
    draws = (
        truth(sizes=[study.participants for study in found.model.studies])
        .draw_studies(np.random.default_rng(0))
        .repeated(4)
    )
    effects = np.random.default_rng(1).normal(0, 0.15, (4, len(found.model.terms), 3))
    return found, Posterior.of(
        found, replace(draws, effects=effects / found.people.covariates.std(axis=0)[:, None]), {}
    )


def ask(posterior, question, **fields):
    return validated(QUESTIONS[question], fields).answer(SimpleNamespace(posterior=posterior))


@given(st.lists(st.integers(-50, 50), min_size=3, max_size=9, unique=True))
def test_a_spline_is_the_natural_cubic_one_and_straight_beyond_its_ends(knots):
    knots = np.sort(knots).astype(float)
    oracle, inside = CubicSpline(knots, np.eye(len(knots)), bc_type="natural"), np.linspace(knots[0], knots[-1], 30)
    assert spline_weights(inside, tuple(knots)) == pytest.approx(oracle(inside), abs=1e-7)
    beyond = oracle(knots[-1]) + 3 * oracle(knots[-1], 1)
    assert spline_weights(knots[-1:] + 3, tuple(knots))[0] == pytest.approx(beyond, abs=1e-7)


def test_terms_span_the_columns_that_one_would_make_by_hand():
    found = sample(["arm", LOG_DOSE, "Dose:arm", "age", ["age", "age"]])
    names = ["arm[treated]", "log(dose)", "log(dose):arm[treated]", "age", "age:age"]
    assert [term.name for term in found.model.terms] == names
    treated, log_dose, age = (TRAITS["arm"] == "treated").to_numpy(), np.log(TRAITS["dose"]), TRAITS["age"].to_numpy()
    by_hand = np.c_[np.ones(SIZE), treated, log_dose, log_dose.to_numpy() * treated, age, age**2]
    slopes = np.linalg.lstsq(by_hand, found.people.covariates)[0]
    assert by_hand @ slopes == pytest.approx(found.people.covariates, abs=1e-8)
    assert slopes[[3, 5], [2, 4]] == pytest.approx(1)


def test_a_product_without_its_parts_is_of_the_numbers_as_they_are():
    assert np.ptp(sample(["age:male"]).people.covariates[:, 0] - (TRAITS["age"] * TRAITS["male"]).to_numpy()) < 1e-9


@pytest.mark.parametrize("covariates", SPECS)
def test_fixing_some_covariates_is_giving_them_to_everyone(covariates):
    found, posterior = known(covariates)
    names, prices = list(found.columns), np.array([0, 0.3, 1.0])
    people = [dict(zip(names, row, strict=True)) for row in zip(*found.columns.values(), strict=True)]

    def at(values):
        return views(posterior, "population", None, values.items())[0]

    own_terms = np.array([at(person).market.groups.mean[0] for person in people])
    assert own_terms == pytest.approx(found.people.covariates)
    for name in names:
        fixed = {name: found.columns[name].sort()[-1]}
        each, averaged = [at(person | fixed) for person in people], at(fixed)
        log_intensity = np.mean([np.log(view.typical().intensity) for view in each], axis=0)
        assert np.log(averaged.typical().intensity) == pytest.approx(log_intensity)
        stopped = np.mean([view.market.stopped(prices) for view in each], axis=0)
        assert averaged.market.stopped(prices) == pytest.approx(stopped, abs=0.003)
        mean = np.mean([view.market.consumption(prices, False).mean for view in each], axis=0)
        assert averaged.market.consumption(prices, False).mean == pytest.approx(mean, rel=0.01)


def test_a_contrast_of_ages_moves_the_square_too():
    found, posterior = known(["age", "age:age"])
    linear, square = posterior.draws.effects[:, :, 1].T
    mean = TRAITS["age"].mean()
    (row,) = ask(posterior, "contrast", name="intensity", covariate=["age:60"], versus_covariate=["age:25"]).rows
    assert row.ratio.mean == pytest.approx(np.exp(35 * linear + ((60 - mean) ** 2 - (25 - mean) ** 2) * square).mean())
    labels = [each.label for each in named_parameters(found.model, posterior.draws) if each.term == "age:age"]
    assert labels[1] == f"Effect on log intensity of the product of age less {mean:.4g} and age less {mean:.4g}"


def test_a_forest_at_one_side_of_a_product_averages_over_the_other():
    _, posterior = known(["arm", HOURS, "arm:hours"], TRAITS.with_columns(study=np.resize(["A", "B"], SIZE)))
    row = ask(posterior, "forest", name="log_q0", covariate=["arm:treated"]).rows[0]
    typical = views(posterior, "study", None, [("arm", "treated")])[0].typical()
    assert row.mean == pytest.approx(np.log(typical.intensity).mean())


def test_a_new_person_and_a_stored_fit_get_the_same_terms():
    found, posterior = known(["arm", AGE_SPLINE, "arm:age", LOG_DOSE, "male:dose"])
    scorer = Scorer(Posterior.from_bytes(posterior.to_bytes()), DemandSpec(**found.spec.model_dump()))
    person = NewPerson(prices=[0, 1], quantities=[9, 0], covariates=TRAITS.row(7, named=True))
    assert list(scorer.score([person])[0]["terms"].values()) == pytest.approx(found.people.covariates[7])
    with pytest.raises(InputError, match="positive number"):
        scorer.score([person.model_copy(update={"covariates": person.covariates | {"dose": 0}})])


def test_subgroups_are_those_that_someone_is_in_and_numbers_come_in_order():
    traits = TRAITS.filter((pl.col("arm") == "control") | (pl.col("hours") != 168))
    listed = [tuple(each.values()) for each in sample(["arm", HOURS], traits).subgroups()]
    assert listed == [
        each for each in product(["control", "treated"], ["24", "168", "2160"]) if each != ("treated", "168")
    ]
    assert in_order(["10", "week 10", "3e-05", "-1", "week 2", "0.5"]) == [
        "week 2",
        "week 10",
        "-1",
        "3e-05",
        "0.5",
        "10",
    ]


def test_anchoring_takes_an_interactions_cells_after_its_covariates():
    found = sample(["arm:male", "arm", "male", "age", "age:arm"])
    sets = [(terms, len(cells)) for terms, cells in _levels(found)]
    assert sets == [([1], 2), ([2], 2), ([0, 1, 2], 4)]


def test_a_splines_knots_keep_no_single_persons_value():
    traits = TRAITS.with_columns(age=pl.when(pl.int_range(SIZE) == 0).then(87.0).otherwise("age"))
    assert sample([AGE_SPLINE], traits).model.terms[0].factors[0].knots[-1] == 90


@pytest.mark.parametrize(
    ("covariates", "message"),
    [
        ([{"name": "male", "transform": "log"}], "no log"),
        ([{"name": "arm", "spline": 3}], "is categorical"),
        ([{"name": "hours", "spline": 3}], "needs more than 3 different values"),
        (["arm:arm"], "has no square"),
        ([AGE_SPLINE, "age:age"], "has no square"),
        (["arm:male", ["Male", "arm"]], "named twice"),
        (["arm:weight"], "no column 'weight'"),
        ([{"name": "arm:male", "categorical": True}], "give any options other than `on`"),
        ([{"name": "arm", "on": ["alpha"]}, {"name": "arm:male", "on": ["stopping"]}], "can act only on"),
    ],
)
def test_terms_that_cannot_be_made_are_refused(covariates, message):
    with pytest.raises(InputError, match=message):
        sample(covariates)


def test_the_combined_model_takes_the_same_terms():
    age, dose = TRAITS["age"].clip(25, 60).to_numpy(), TRAITS["dose"].to_numpy()
    knots = np.quantile(age, [0, 1 / 3, 2 / 3, 1])
    basis = CubicSpline(knots, np.eye(4), bc_type="natural")(age)
    table = TRAITS.with_row_index("id").with_columns(
        y=np.random.default_rng(2).poisson(np.exp(1 + np.sin(age / 15) + 0.2 * np.log(dose))),
        age=age,
        logged=np.log(dose),
        **{f"s{at}": basis[:, at] for at in (1, 2, 3)},
    )
    ours, by_hand = (
        cases.fit(table, family="poisson", outcome="y", normal=False, conjugate=False, fixed=fixed).result["parameters"]
        for fixed in ([AGE_SPLINE, LOG_DOSE, "dose:male"], ["s1", "s2", "s3", "logged", "logged:male"])
    )
    assert [each["term"] for each in ours[3:]] == ["spline(age)[3]", "log(dose)", "log(dose):male"]
    assert [each["mean"] for each in ours] == pytest.approx([each["mean"] for each in by_hand], rel=1e-5)
