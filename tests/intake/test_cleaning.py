"""Cleaning in the spec, and the tables and rows that describe the answers."""

import csv
import io
import json
import statistics
import zipfile
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import demandpool
from demandpool.classic.spec import ClassicSpec
from demandpool.data.descriptives import descriptives
from demandpool.data.ledger import select
from demandpool.data.named import without_ids
from demandpool.data.pooling import pool
from demandpool.demand.model.sample import prepare
from demandpool.demand.model.spec import DemandSpec
from demandpool.errors import InputError
from demandpool.registry import refuse_early
from demandpool.report.outline import methods
from demandpool.report.spreadsheet import participants_csv
from tests.support import command, dataset, find

PRICES = [0, 1, 2, 4, 8]


def wide(rows, **columns):
    rows = np.array(rows, float)
    ids = {"id": [f"who{n}" for n in range(len(rows))]}
    return pl.DataFrame(ids | columns | {f"${price}": rows[:, at] for at, price in enumerate(PRICES[: rows.shape[1]])})


def answers_of(count, seed=0):
    random = np.random.default_rng(seed)
    curves = random.uniform(8, 20, (count, 1)) * np.exp(-random.uniform(0.1, 0.5, (count, 1)) * PRICES)
    stops = random.choice([2, 4, 8, 9, 9], (count, 1))
    return np.round(curves * random.lognormal(0, 0.1, curves.shape)) * (stops > PRICES)


ANSWERS = answers_of(40)
ANSWERS[3, :2], ANSWERS[7, 0] = [450, 300], 70
TABLE = wide(ANSWERS, town=["Łódź", "Köln"] * 20, age=range(20, 60))
CLEANING = {"exclude": ["who11"], "max_quantity": 400, "winsorize": 3.29}


def selected(*datasets, **spec):
    return select(pool(list(datasets)), ClassicSpec(**spec), None, {})


def winsorised(column, sds):
    limit = statistics.mean(column) + sds * statistics.stdev(column)
    highest = max(each for each in column if each <= limit + 1e-9)
    return [min(each, highest) for each in column] if highest and np.count_nonzero(column) >= 5 else list(column)


@given(st.integers(0, 10_000), st.integers(6, 40), st.sampled_from([None, 15, 200]), st.sampled_from([2.1, 3.29]))
def test_cleaning_is_the_plain_calculation_in_each_study(seed, count, cap, sds):
    sent = [answers_of(count, seed), 5 * answers_of(20, seed + 1)]
    sent[0][seed % count, seed % 5] = 500
    found = selected(
        *(dataset(wide(each), name) for each, name in zip(sent, "AB", strict=True)), max_quantity=cap, winsorize=sds
    )
    expected = np.vstack(
        [np.transpose([winsorised(list(column), sds) for column in np.minimum(each, cap or np.inf).T]) for each in sent]
    )
    assert found.roster["quantities"].to_list() == expected.tolist()
    assert found.answers["quantity"].to_list() == expected.ravel().tolist()
    capped = np.minimum(np.vstack(sent), cap or np.inf)
    changes = [(capped != np.vstack(sent)).sum(), (expected != capped).sum()]
    assert [each.answers for each in found.ledger.changed] == [count for count in changes if count]
    assert found.roster["answers_changed"].sum() == (expected != np.vstack(sent)).sum()
    assert ((expected > 0) == (np.vstack(sent) > 0)).all()


def test_conditions_are_winsorised_apart_and_those_left_out_set_no_limit():
    both = pl.concat([wide(answers_of(40), drug=["a"] * 40), wide(30 * answers_of(1), drug=["b"])])
    roster = selected(dataset(both, conditions=["drug"]), winsorize=3.29).roster
    assert roster["quantities"][1].to_list() == (30 * answers_of(1))[0].tolist()
    first = [
        selected(dataset(TABLE), winsorize=3.29, **spec).roster.filter(id="who7")["quantities"][0][0]
        for spec in ({}, {"exclude": ["who3"]})
    ]
    assert first == [70, np.delete(ANSWERS[:, 0], [3, 7]).max()]


def test_a_cap_does_not_hide_a_code_for_a_blank():
    with pytest.raises(InputError, match="answer 999"):
        prepare([dataset("id,0,1,2\na,9,999,1\nb,8,4,2\n")], DemandSpec(max_quantity=20))


@pytest.mark.parametrize(
    ("thresholds", "kept"),
    [
        ({}, "fine onezero"),
        ({"trend": None}, "fine flat onezero"),
        ({"trend": 1}, "fine"),
        ({"bounce": 0.25}, "bouncy fine onezero"),
        ({"reversals": 1}, "again fine onezero"),
        ({"zeros_before_reversal": 1}, "fine"),
    ],
)
def test_steins_thresholds(thresholds, kept):
    rows = "fine,9,6,3,1,0\nflat,5,5,5,5,5\nbouncy,8,4,7,2,1\nagain,9,0,0,1,1\nonezero,9,5,0,1,1\n"
    found = selected(dataset("id,0,1,2,4,8\n" + rows), screening="exclude", screening_thresholds=thresholds)
    assert sorted(found.roster["id"]) == kept.split()


def test_naming_people():
    data = [dataset(TABLE, "A"), dataset(wide(answers_of(12)), "B"), dataset("id,0,1\n12345678901234567890,3,1\n", "C")]
    named = ["who20", {"study": "b", "id": "who1"}, 12345678901234567890, "who20"]
    gone = selected(*data, exclude=named).exclusions.select("study", "id", "reason").rows()
    assert gone == [(*who, "named in the spec") for who in [("A", "who20"), ("B", "who1"), ("C", str(named[2]))]]
    recorded = without_ids(ClassicSpec(exclude=named), data)
    assert selected(*data[::-1], **recorded.model_dump()).exclusions.select("study", "id", "reason").rows() == gone
    for wrong, cause in [
        ("who1", "in the studies 'A', 'B'"),
        ("who", "Nobody"),
        ({"study": "B", "id": "who20"}, "Nobody"),
    ]:
        with pytest.raises(InputError, match=cause):
            selected(*data, exclude=[wrong])
    with pytest.raises(InputError, match="other data"):  # so a token cannot be matched by guessing ids
        selected(dataset(wide(answers_of(40)), "A"), *data[1:], **recorded.model_dump())


@pytest.mark.parametrize("kind", ["demand", "two_step", "sensitivity"])
def test_a_borrower_cannot_probe(kind):
    data = [replace(dataset(TABLE, "lent"), borrowed=True), dataset(wide(answers_of(12)), "own")]

    def refusal(**spec):
        with pytest.raises(InputError) as raised:
            refuse_early(demandpool.registry.ANALYSES[kind].spec(**spec), data)
        return str(raised.value)

    for spec in ({"max_quantity": 449}, {"winsorize": 3.29}, {"screening_thresholds": {"trend": 0.3}}):
        assert "another lab's dataset" in refusal(**spec)
    assert refusal(exclude=["who30"]).replace("30", "99") == refusal(exclude=["who99"])
    assert selected(*data, exclude=["who1"]).exclusions["study"].to_list() == ["own"]


def test_descriptives_are_the_plain_calculation():
    found = selected(dataset(TABLE), max_price=4)
    described = descriptives(found, {"town": found.covariates["town"]}).model_dump()
    for level, own in [(None, ANSWERS), ("Łódź", ANSWERS[::2]), ("Köln", ANSWERS[1::2])]:
        wanted = [("prices", {"price": price}, own[:, at]) for at, price in enumerate(PRICES[:4])]
        for part, key, values in [*wanted, ("indices", {"name": "omax"}, (own * PRICES)[:, :4].max(axis=1))]:
            row = find(described[part], level=level, **key)
            expected = [len(values), values.mean(), values.std(ddof=1), np.median(values), (values == 0).mean()]
            assert [row[name] for name in ("people", "mean", "sd", "median", "zero_share")] == pytest.approx(expected)
    assert max(row["price"] for row in described["prices"]) == 4


def test_no_row_and_no_difference_of_rows_rests_on_a_few():
    sizes = {"large": 30, "middle": 12, "tiny": 2}
    found = descriptives(selected(*(dataset(wide(answers_of(size) + 1), name) for name, size in sizes.items())), {})
    assert {each.study: each.people for each in found.prices} == {None: 42, "large": 30, "middle": 12}

    some_blank = {name: answers_of(size) + 1 for name, size in sizes.items() if name != "tiny"}
    some_blank["middle"][3:, 1] = np.nan
    found = descriptives(selected(*(dataset(wide(own).fill_nan(None), name) for name, own in some_blank.items())), {})
    assert [(each.study, each.people) for each in found.prices if each.price == 1] == [(None, 33)]

    lone_buyer = np.c_[np.arange(1, 11), np.eye(10)[0] * 7]
    rows = descriptives(selected(dataset(wide(lone_buyer))), {}).prices
    assert [(each.mean, each.sd is None, each.zero_share) for each in rows] == [(5.5, False, 0), (None, True, 0.9)]

    invented = dataset(wide(np.full((9, 2), 100)), "own")
    rows = descriptives(selected(replace(dataset(wide(lone_buyer), "lent"), borrowed=True), invented), {}).prices
    assert [(each.mean is None, each.median) for each in rows if each.study is None] == [(False, None), (True, None)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("cleaned")
    TABLE.write_csv(path / "data.csv")
    demandpool.fit(path / "data.csv", covariates=["town"], progress=False, **CLEANING).save(path / "fit")
    return path / "fit"


def test_the_ledger_and_the_methods_tell_of_it_and_nothing_shared_names_anyone(folder):
    fit = demandpool.load(folder)
    ledger = fit.result()["ledger"]
    assert find(ledger["left_out"], reason="named in the spec")["participants"] == 1
    sent = np.delete(ANSWERS, 11, axis=0)
    changed = sent != np.transpose([winsorised(list(column), 3.29) for column in np.minimum(sent, 400).T])
    people, answers = changed.any(axis=1).sum(), changed.sum()
    assert [tuple(each.values()) for each in ledger["changed"]] == [
        ("capped at max_quantity", 1, 1, 1),
        ("winsorised", people, people, answers),
    ]
    for words in (
        "excluded 1 participant by name",
        "capped at 400, which changed 1 answer",
        "3.29 SDs",
        f"{answers} answers of {people}",
        "0.025",
    ):
        assert words in methods(fit)
    assert "Of those, winsorised" in (folder / "tables/ledger.csv").read_text()
    with zipfile.ZipFile(folder / "bundle.zip") as bundle:
        texts = [bundle.read(name) for name in bundle.namelist()]
    texts += [path.read_bytes() for path in (folder / "report.html", folder / "result.json", *folder.glob("tables/*"))]
    assert not any(b"who1" in text for text in texts)
    assert find(fit.result()["checks"]["studies"], study="data")["mean_consumption"]["observed"][0] == pytest.approx(
        np.delete(np.minimum(ANSWERS[:, 0], 70), 11).mean()
    )


def test_a_bundle_repeats_it(folder):
    done = command("fit", folder.parent / "data.csv", "--spec", folder / "bundle.zip", "--json", check=True)
    assert "The result is exactly the bundle's." in done.stderr
    assert len(json.loads(done.stdout)["participants"]) == 39


def test_scoring_cleans_as_the_fit_did(folder):
    fit = demandpool.load(folder)
    scored = fit.score([{"prices": PRICES, "quantities": ANSWERS[3].tolist(), "covariates": {"town": "Köln"}}])
    own = fit.participants(id="who3")
    assert scored["quantities"][0] == own["quantities"][0]
    assert own["quantities"][0][0] == 70


def test_participants_csv(folder):
    content = (folder / "participants.csv").read_bytes()
    row = find(list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")))), id="who3")
    assert content.startswith(b"\xef\xbb\xbf")
    wanted = ("town", "age", "observed_intensity", "observed_answers_changed")
    assert [row[name] for name in wanted] == ["Köln", "23.0", "70.0", "2"]
    assert not any(name.startswith(("terms", "warning")) for name in row)
    marked = participants_csv([{"id": "a", "covariates": {"id": "=1"}}], converged=False).decode("utf-8-sig")
    assert marked.startswith('"warning","id","covariates_id"\n"This fit did not converge')
    assert marked.endswith('"a","\'=1"\n')


def test_the_tables_on_the_command_line_and_in_the_library(folder):
    assert "town = Łódź" in command("ask", folder, "descriptives", check=True).stdout
    assert len(demandpool.load(folder).ask("descriptives", of="indices")) == 3 * 6
    assert "Answers at each price" in (folder / "report.html").read_text()


def test_the_sensitivity_analysis_shows_what_the_cleaning_changed():
    spec = {"kind": "sensitivity", "leave_out": ["cleaning"], "covariates": ["age"], "exclude": ["who11"]}
    result = demandpool.fit(TABLE, max_quantity=20, progress=False, allow_unconverged=True, **spec).result()
    (variation,) = result["variations"]
    assert (variation["change"], variation["participants"]) == ("without_cleaning", 40)
    assert find(variation["indices"], name="market_intensity")["shift"] > 2
    assert result["statements"][0].startswith("Without the cleaning")
    assert "who11" not in json.dumps(result)
