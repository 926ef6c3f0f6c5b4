"""Figures show the fit's own numbers, mark what was not asked, and keep users' text as text."""

import json
import re
import struct
from dataclasses import replace
from importlib.resources import files

import jsonschema
import numpy as np
import polars as pl
import pytest
import vl_convert

from demandpool.demand.model.structure import INTERCEPT
from demandpool.demand.report.observed import observed_in
from demandpool.demand.report.options import FigureOptions
from demandpool.demand.report.people import PERSON_FIGURES
from demandpool.demand.results.posterior import Posterior
from demandpool.demand.results.questions import CurvesQuestion, ForestQuestion
from demandpool.errors import InputError, LimitError
from demandpool.report.figures.axes import PriceAxis, log_ticks
from demandpool.report.figures.catalogue import figure_spec, figures_of
from demandpool.report.figures.options import PersonOptions
from demandpool.report.figures.people import person_spec
from demandpool.report.figures.render import render
from demandpool.report.wording import UNCONVERGED, number
from tests.publishing.cases import FORMULA, SCRIPT, hostile_wide, rows_of, svg_text
from tests.support import dataset, find


def drawn(fit, figure, **options):
    return figure_spec(fit, figures_of(fit)[figure], FigureOptions(**options))


def expressions(vega):
    if isinstance(vega, dict):
        own = [value for name, value in vega.items() if name in ("signal", "expr", "test", "update")]
        return [each for each in own if isinstance(each, str)] + expressions(list(vega.values()))
    return [found for each in vega for found in expressions(each)] if isinstance(vega, list) else []


def test_every_figure_is_drawn_with_users_text_in_no_expression(hostile, outcome):
    specs = {name: drawn(hostile, name) for name in figures_of(hostile)}
    for name, figure in PERSON_FIGURES.items():
        one = "id" in figure.options
        people, options = outcome.participants[: 1 if one else None], PersonOptions(id=FORMULA if one else None)
        specs[f"person's {name}"] = person_spec(hostile, figure, people, options)
    assert len(specs) == 18
    for name, spec in specs.items():
        words = svg_text(render(spec, "svg"))
        assert (SCRIPT in words) == (name not in ("covariates", "person's estimates", "person's shrinkage")), name
        compiled = expressions(vl_convert.vegalite_to_vega(spec))
        assert compiled
        assert not [each for each in compiled if "alert" in each or FORMULA in each], name


@pytest.mark.parametrize("figure", ["consumption", "mean_consumption", "check_stopped", "covariates"])
def test_specs_are_valid_vega_lite(hostile, figure):
    schema = json.loads((files("altair") / "vegalite/v6/schema/vega-lite-schema.json").read_text())
    assert jsonschema.Draft7Validator(schema).is_valid(drawn(hostile, figure))


@pytest.mark.parametrize("name", ["consumption", "stopped", "mean_expenditure"])
def test_curves_are_those_that_the_fit_answers(hostile, name):
    spec = drawn(hostile, name, study=SCRIPT, by="male", max_price=5)
    rows = [row for row in rows_of(spec) if row["name"].endswith("male = 1")]
    question = CurvesQuestion(study=SCRIPT, covariate=["male:1"], prices=[row["price"] for row in rows])
    band = getattr(question.answer(hostile).curves[0], name)
    assert (rows[0]["price"], rows[-1]["price"]) == (0, 5)
    drawn_band = [[row[end] for row in rows] for end in ("value", "lower", "upper")]
    assert np.array(drawn_band) == pytest.approx(np.array([band.median, band.lower, band.upper]))


@pytest.mark.parametrize("name", ["log_q0", "omax"])
def test_a_forest_plot_has_the_forests_rows(hostile, name):
    rows = [row for row in rows_of(drawn(hostile, "forest", name=name, covariate=["male:1"])) if "value" in row]
    expected = ForestQuestion(name=name, covariate=["male:1"]).answer(hostile).rows
    assert [row["upper"] for row in rows] == pytest.approx([row.upper for row in expected])
    assert [row["label"] for row in rows[-2:]] == ["Population", "A new study"]


def test_prices_that_were_not_asked_are_marked(hostile):
    assert "not asked" not in json.dumps(drawn(hostile, "consumption"))
    spec = drawn(hostile, "consumption", max_price=20)
    assert "The shaded prices were not asked." in spec["usermeta"]["notes"]
    shade = spec["vconcat"][0]["layer"][0]["encoding"]
    assert (shade["x"]["datum"], shade["x2"]["datum"]) == (5, 20)
    assert max(row["price"] for row in rows_of(spec) if row["name"] == SCRIPT) == 5


def test_curves_carry_the_observed_points_of_their_own_people(hostile):
    def points(figure, **options):
        rows = rows_of(drawn(hostile, figure, **options))
        return {row["name"]: row["observed"] for row in rows if "observed" in row and row["at"] == "0.4"}

    wide = hostile_wide()
    by_sex = {f"male = {male}": wide.filter(male=male)["0.4"].mean() for male in (0, 1)}
    assert points("mean_consumption", by="male") == pytest.approx(by_sex)
    assert points("mean_expenditure") == pytest.approx({"Population": 0.4 * wide["0.4"].mean()})
    assert points("stopped", level="study")[SCRIPT] == pytest.approx((wide.filter(study=SCRIPT)["0.4"] == 0).mean())
    assert points("stopped", study=SCRIPT, by="male") == points("elasticity") == {}
    assert "Diamonds are observed" in svg_text(render(drawn(hostile, "stopped", level="study"), "svg"))


def test_a_typical_buyers_curve_ends_where_nearly_nobody_buys(hostile):
    posterior = Posterior.from_bytes(hostile.stored)
    posterior.draws.population[:, INTERCEPT] += 1
    sooner = replace(hostile, stored=posterior.to_bytes(), stored_curves=b"")

    def last_price(figure, **options):
        return max(row.get("price", 0) for row in rows_of(drawn(sooner, figure, level="population", **options)))

    (curves,) = CurvesQuestion(level="population").answer(sooner).curves
    assert curves.few_buyers == [share > 0.9 for share in curves.stopped.median]
    assert last_price("expenditure") == curves.prices[curves.few_buyers.index(True) - 1]
    assert last_price("expenditure", max_price=5) == last_price("mean_expenditure") == 5
    (alone,) = CurvesQuestion(level="population", prices=[0.1, 50], curve=["expenditure"]).answer(sooner).curves
    assert alone.few_buyers == [False, True]


def test_the_warning_of_no_convergence_cannot_be_turned_off(hostile):
    assert "title" not in drawn(hostile, "consumption", notes=False)
    verdict = hostile.document["diagnostics"] | {"converged": False}
    doubtful = replace(hostile, document=hostile.document | {"diagnostics": verdict})
    assert UNCONVERGED in svg_text(render(drawn(doubtful, "consumption", notes=False), "svg"))


@pytest.mark.parametrize(
    ("figure", "options", "field"),
    [
        ("observed", {"covariate": ["male:1"]}, "covariate"),
        ("forest", {"price_list": [0, 1]}, "price_list"),
        ("indices", {"name": "beta0"}, "name"),
        ("consumption", {"by": "age"}, "by"),
        ("consumption", {"max_price": 0.001}, "max_price"),
        ("check_stopped", {"study": "nowhere"}, "study"),
    ],
)
def test_an_option_is_never_ignored(hostile, figure, options, field):
    with pytest.raises(InputError) as raised:
        drawn(hostile, figure, **options)
    assert raised.value.place["field"] == field


def test_files_have_a_journals_size(hostile):
    spec = drawn(hostile, "observed")
    (pixels,) = struct.unpack(">I", render(spec, "png", dpi=600)[16:20])
    assert 155 < pixels / 600 * 25.4 < 175
    pdf = render(spec, "pdf")
    assert float(re.search(rb"/MediaBox ?\[0 0 ([\d.]+)", pdf)[1]) / 72 == pytest.approx(pixels / 600, abs=0.02)
    assert b"/FontFile" in pdf


def test_a_png_has_a_limit():
    with pytest.raises(LimitError, match="lower dpi"):
        render({"data": {"values": [{}]}, "mark": "point", "width": 1600, "height": 5000}, "png", dpi=600)


def test_drawing_fetches_nothing():
    with pytest.raises(ValueError, match="not allowed"):
        render({"data": {"url": "data.csv"}, "mark": "point"}, "svg")


def test_observed_curves_hide_small_groups():
    wide = hostile_wide()
    (study,) = observed_in(dataset(wide.filter(study=SCRIPT)))
    answers = wide.filter(study=SCRIPT)["1.0"].to_numpy()
    at = study.prices.index(1)
    assert study.stopped[at] == pytest.approx((answers == 0).mean())
    assert study.consumption[at] == pytest.approx(np.exp(np.log(answers[answers > 0]).mean()))
    (few,) = observed_in(dataset(wide.head(4)))
    assert {*few.stopped, *few.consumption} == {None}
    twice = pl.concat([wide.head(3).with_columns(visit=visit) for visit in (1, 2)])
    assert {value for each in observed_in(dataset(twice, conditions=["visit"])) for value in each.stopped} == {None}


def test_those_whose_task_ended_at_a_zero_still_count_as_stopped():
    rows = ["9,5,3,1"] * 5 + ["9,0,,"] * 5
    (study,) = observed_in(dataset("id,0,1,2,4\n" + "\n".join(f"{at},{row}" for at, row in enumerate(rows))))
    assert study.stopped == [0, 0.5, 0.5, 0.5]


def test_a_persons_figure_shows_their_answers(hostile, outcome):
    person = find(outcome.participants, id=FORMULA)
    spec = person_spec(hostile, PERSON_FIGURES["consumption"], [person], PersonOptions(id=FORMULA))
    assert [row["observed"] for row in rows_of(spec) if "observed" in row] == person["quantities"]
    lapsed = person | {name: person[name][1:] for name in ("prices", "quantities")} | {"lapse_prices": [0]}
    spec = person_spec(hostile, PERSON_FIGURES["consumption"], [lapsed], PersonOptions(id=FORMULA))
    assert [row["observed"] for row in rows_of(spec) if "observed" in row] == [*lapsed["quantities"], 0]
    assert "Crosses are zeros" in svg_text(render(spec, "svg"))


@pytest.mark.parametrize("prices", [[0, 0.01, 256], [0, 1], [0, 1e-9, 1e12], [0, 2, 2.5]])
def test_the_free_price_stands_clear_of_the_others(prices):
    axis = PriceAxis.of(prices, 240, {})
    start, end = axis.encoding()["scale"]["domain"]
    assert start < axis.position(0, -1) < axis.position(0, 1) < prices[1] <= prices[-1] < end


def test_numbers_and_ticks():
    assert log_ticks(0.01, 5, 9) == [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5]
    written = [number(value) for value in (0.0, 1200, 9.996, -0.5, 1234.5, 1e-7)]
    assert written == ["0", "1,200", "10.0", "\N{MINUS SIGN}0.500", "1,234", "1.00e\N{MINUS SIGN}07"]
