"""The library's Fit and the client's: one set of tests runs against both, and they give the same frames."""

import pickle
import zipfile
from functools import cache

import arviz
import numpy as np
import pandas as pd
import polars as pl
import pytest

import demandpool
from demandpool_client import Client, DemandpoolError, UnconvergedError, UnconvergedWarning
from tests.service.harness import KEY
from tests.support import EXAMPLE, ROOT, find

PERSON = {"prices": np.arange(4), "quantities": pd.Series([9, 4, 0, None]), "covariates": {"male": np.int64(0)}}
COMBINED = {
    "kind": "combined",
    "family": "poisson",
    "outcome": "seizures",
    "exposure": "days",
    "fixed": ["arm", "week", "arm:week"],
    "reference": {"arm": "placebo"},
}
QUESTIONS = {
    "parameters": lambda fit: fit.parameters(),
    "stored curves": lambda fit: fit.curves(study="clinic"),
    "curves": lambda fit: fit.curves("population", prices=np.array([0, 9]), covariates={"male": 1}),
    "indices": lambda fit: fit.indices(),
    "forest": lambda fit: fit.ask("forest", name="omax"),
    "contrast": lambda fit: fit.contrast("stopped", prices=[1], study="clinic", versus_study="campus"),
    "groups": lambda fit: fit.groups("male", name=["intensity", "median_omax"]),
    "scenarios": lambda fit: fit.scenarios(0.5, cut=0.2),
    "participants": lambda fit: fit.participants(outlying=False),
    "one participant": lambda fit: fit.participants(study="campus", id=3, prices=[1]),
    "nobody": lambda fit: fit.participants(id="nobody"),
    "table": lambda fit: fit.table("indices"),
    "scores": lambda fit: fit.score([PERSON]),
}


@pytest.fixture(scope="module")
def fitters(service):
    """The one line by which a script differs."""
    with Client(f"http://127.0.0.1:{service.port}", KEY) as lab:

        def remotely(data, **spec):
            kind = "table" if spec.get("kind") == "combined" else "purchase_task"
            return lab.fit(lab.upload(data, kind=kind), **spec)

        yield {"library": demandpool.fit, "client": remotely}


@pytest.fixture(scope="module")
def example_fit(fitters):
    return cache(lambda side: fitters[side](pd.read_csv(EXAMPLE), covariates=["male"]))


@pytest.fixture(params=["library", "client"])
def side(request):
    return request.param


@pytest.mark.parametrize("question", QUESTIONS)
def test_both_give_the_same_frame(question, example_fit):
    here, there = (QUESTIONS[question](example_fit(side)) for side in ("library", "client"))
    pd.testing.assert_frame_equal(here, there, rtol=1e-6)
    assert len(here) or question == "nobody"


def test_answers_agree_with_each_other(side, example_fit):
    fit = example_fit(side)
    omax = fit.indices(level="population").set_index("name").loc["omax", "median"]
    assert omax == find(fit.result()["indices"], name="omax", level="population")["median"]
    assert omax == fit.forest("omax").query("level == 'population'")["median"].item()
    men = fit.contrast("intensity", covariates={"male": 1}, versus_covariates={"male": 0})["ratio_median"].item()
    assert men == pytest.approx(np.exp(fit.parameters().query("name == 'gamma_x'")["median"].item()), rel=1e-4)
    assert fit.scenarios(0.5, 1, by="male")["setting_given_male"].tolist() == [0, 1]
    assert (fit.status, len(fit.participants())) == ("succeeded", 300)
    assert fit.indices(covariates={"male": np.True_}).equals(fit.indices(covariates={"male": 1}))
    assert 1 < fit.score([PERSON])["breakpoint_median"].item() < 2
    fit.result()["indices"].clear()
    assert fit.result()["indices"]


def test_draws_figures_and_files(side, example_fit, tmp_path):
    fit = example_fit(side)
    draws, clinic = fit.to_arviz(), find(fit.result()["parameters"], name="log_q0", study="clinic")
    assert draws.posterior["log_q0_study"].sel(study="clinic").mean().item() == pytest.approx(clinic["mean"])
    assert draws.sample_stats["diverging"].dtype == bool
    saved = arviz.from_netcdf(fit.save_draws(tmp_path / "draws.nc"))
    assert saved.posterior["Sigma"].shape == draws.posterior["Sigma"].shape
    figure = fit.figure("consumption", by="male")
    assert (figure._repr_svg_()[:4], pickle.loads(pickle.dumps(figure))) == ("<svg", figure)
    assert "Pmax" in fit._repr_html_()
    assert fit.save_figure("stopped", tmp_path / "stopped.pdf").read_bytes().startswith(b"%PDF")
    assert "draws.nc" in zipfile.ZipFile(fit.save_bundle(tmp_path / "bundle.zip")).namelist()
    assert "indices" in pd.ExcelFile(fit.save_tables(tmp_path / "tables.xlsx")).sheet_names


def test_errors_say_what_and_where(side, fitters, example_fit):
    with pytest.raises(DemandpoolError, match="no column 'age'") as raised:
        fitters[side](EXAMPLE, covariates=["age"])
    assert raised.value.problem["field"].startswith("spec.covariates")
    fit = example_fit(side)
    for field, ask in {
        "study": lambda: fit.curves(study="moon"),
        "covariates": lambda: fit.indices(covariates=["male:1"]),
        "colour": lambda: fit.forest("omax", colour="red"),
        "prices.0": lambda: fit.curves(prices=[-1]),
    }.items():
        with pytest.raises(DemandpoolError) as raised:
            ask()
        assert raised.value.problem["field"] == field
    with pytest.raises(DemandpoolError, match="no such figure"):
        fit.figure("pie")


def test_an_unconverged_fit_is_withheld_or_warned_of(side, fitters):
    brief = {"chains": 2, "draws": 50, "max_draws": 50}
    fit = fitters[side](EXAMPLE, progress=False, preset="published", where={"study": "campus"}, sampler=brief)
    for ask in (fit.indices, fit.result, fit.participants, fit.to_arviz, lambda: fit.figure("stopped")):
        with pytest.raises(UnconvergedError) as raised:
            ask()
    assert (fit.status, raised.value.problem["diagnostics"]["converged"]) == ("unconverged", False)
    assert "<table" not in fit._repr_html_()
    fit.allow_unconverged = True
    with pytest.warns(UnconvergedWarning) as warned:
        means = fit.curves().query("curve == 'mean_consumption'")
    assert warned[0].filename == __file__
    assert (len(means), means["median"].isna().all(), means["reason"].str.contains("normal alpha").all()) == (
        20,
        True,
        True,
    )


def test_other_kinds(side, fitters):
    hostile = pl.read_csv(EXAMPLE).filter(study="clinic").with_columns(study=pl.lit("<script>"))
    classic = fitters[side](hostile, kind="classic")
    assert (len(classic.participants()), "<script>" in classic._repr_html_()) == (70, False)
    for ask in (classic.curves, classic.to_arviz, classic.parameters, lambda: classic.score([PERSON])):
        with pytest.raises(DemandpoolError, match="classic"):
            ask()
    assert "indices" in classic.tables()
    assert classic.table("indices")["Q0"].iloc[0] == classic.result()["groups"][0]["q0"]
    table = pd.read_csv(ROOT / "examples" / "seizures.csv")
    combined = fitters[side](table, **COMBINED)
    first = table[table["id"] == table["id"][0]]
    (scored,) = combined.score(rows=first)["effects"].item()
    assert scored["mean"] == pytest.approx(combined.participants()["effects"][0][0]["mean"], rel=1e-3)
    assert combined.score(future=first.tail(1))["rows_observed"].item() == len(first)
