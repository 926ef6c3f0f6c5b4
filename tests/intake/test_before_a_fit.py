"""What cannot be a purchase task is refused before any fit, and what a fit loses is said."""

import tracemalloc

import numpy as np
import polars as pl
import pytest

from demandpool.classic import fit as classic
from demandpool.classic.spec import ClassicSpec
from demandpool.combined import sample as combined
from demandpool.combined.spec import CombinedSpec
from demandpool.data.blank_codes import undeclared_codes
from demandpool.data.dataset import long_form
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.plain_table import read_table
from demandpool.data.intake.report import describe
from demandpool.data.plausibility import refuse_implausible
from demandpool.data.pooling import pool
from demandpool.demand.model import sample as demand
from demandpool.demand.model.consumption_likelihood import Nodes
from demandpool.demand.model.spec import DemandSpec
from demandpool.errors import InputError
from demandpool.meta.sensitivity import SensitivitySpec, Variations
from tests.intake.test_lab_files import FILES
from tests.support import EXAMPLE, dataset, read

AGES = FILES / "age_coded_blank.csv"
KINDS = pytest.mark.parametrize(
    "prepare",
    [
        lambda data, **spec: demand.prepare(data, DemandSpec(**spec)),
        lambda data, **spec: classic.prepare(data, ClassicSpec(**spec)),
    ],
    ids=["demand", "classic"],
)
OWN_PRICES = "id,price,quantity\n" + "".join(f"p{n // 3},{1.1 * n + 0.3:.1f},{9 - 3 * (n % 3)}\n" for n in range(12))


@KINDS
@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize(
    ("content", "mapping", "cause"),
    [
        (FILES / "rising.csv", {}, "does not fall.*cross-price fit"),
        (FILES / "row_numbers_named_X.csv", {"price": "X"}, "row numbers"),
        (OWN_PRICES, {}, "Hardly any two people"),
        ("id,0,1,2\na,9,999,1\nb,8,4,2\n", {}, "answer 999"),
    ],
    ids=range(4),
)
def test_refused(prepare, pooled, content, mapping, cause):
    with pytest.raises(InputError, match=cause):
        prepare([dataset(content, **mapping), *([dataset(EXAMPLE)] if pooled else [])])


def test_rising_data_are_read_with_a_warning_and_suit_a_cross_price_fit():
    found, reading = read(FILES / "rising.csv")
    assert "does not fall" in describe(found, reading)[0].warnings[0]
    refuse_implausible(pool([found]), long_form(found.series), [], falling=False)


@KINDS
@pytest.mark.parametrize("label", ["study mean", "Smith 2019"])
def test_published_means_among_real_studies(prepare, label):
    means = dataset((FILES / "published_means.csv").read_text().replace("study mean", label))
    with pytest.raises(InputError, match="a study's means"):
        prepare([dataset(AGES), means])
    assert len(classic.prepare([means], ClassicSpec()).roster) == 1


def test_a_code_for_a_blank_is_refused_until_it_is_declared():
    assert len(demand.prepare([dataset(AGES)], DemandSpec()).people) == 8
    for spec in ({"covariates": ["age"]}, {"where": {"age": {"below": 40}}}):
        with pytest.raises(InputError, match=r"'age' holds -99.*`missing`.*`real`"):
            demand.prepare([dataset(AGES)], DemandSpec(**spec))
    with pytest.raises(InputError, match="-99"):
        classic.prepare([dataset(AGES)], ClassicSpec(group_by="age"))
    with pytest.raises(InputError, match="-99"):
        combined.prepare(
            [read_table(AGES.read_bytes().replace(b"$", b"y"), Mapping(), None)[0]],
            CombinedSpec(family="poisson", outcome="y0", fixed=["age"]),
        )
    for mapping, people in (({"missing": [-99]}, 6), ({"real": [-99]}, 8)):
        assert len(demand.prepare([dataset(AGES, **mapping)], DemandSpec(covariates=["age"])).people) == people


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([18, 40, 70, 998, 999], [998, 999]),
        ([0, 20_000, 90_000, -9], [-9]),
        ([1, 2, 9], [9]),
        ([19, 25, 99], [99]),
        ([18, 45, 77, 88, 99], []),
        ([-1, 0, 1], []),
        ([0, 1, 3, 9], []),
        ([500, 999, 2500], []),
        ([-120, -99, 15], []),
    ],
)
def test_which_numbers_look_like_codes(values, codes):
    assert undeclared_codes(pl.Series(values, dtype=pl.Float64), []) == codes


@KINDS
def test_previews_are_in_the_ledger(prepare):
    ledger = prepare([dataset(FILES / "previews_as_codes.csv")]).selection.ledger
    assert (ledger.sent.participants, ledger.sent.answers, ledger.used.participants) == (5, 15, 3)
    assert [(each.reason, each.participants, each.answers) for each in ledger.left_out] == [
        ("a survey preview or test", 2, 6)
    ]


@KINDS
def test_a_copy_under_another_name(prepare):
    with pytest.raises(InputError, match="Datasets 1 and 3 are the same"):
        prepare([dataset(AGES, "wave"), dataset(EXAMPLE), dataset(AGES, "wave (copy)")])


def test_a_lost_study_is_named_in_every_kind_of_fit():
    data = [dataset(AGES, "kept"), dataset("id,0,1,5,10\na,5,5,5,5\nb,3,3,3,3\n", "flat")]
    spec = ClassicSpec(screening="exclude")
    rows = "".join(f"A,{n // 3},{n % 4},{n % 5}\n" for n in range(30))
    table = read_table(f"site,id,x,y\n{rows}flat,1,,2\n".encode(), Mapping(study="site"), None)[0]
    for notes in (
        demand.prepare(data, DemandSpec(screening="exclude")).notes,
        classic.fit_classic(classic.prepare(data, spec), spec, {}, lambda: None)[0].notes,
        Variations(data, SensitivitySpec(screening="exclude")).notes,
        combined.prepare([table], CombinedSpec(family="poisson", outcome="y", fixed=["x"])).notes,
    ):
        assert sum("Nobody is left in 'flat'" in note for note in notes) == 1


@pytest.mark.parametrize("k", [2, "shared"])
def test_one_long_series_neither_changes_nor_pads_the_others(k):
    short = "".join(f"p{n},{price},{(20 + n % 9) / (1 + price)}\n" for n in range(300) for price in (0, 1, 2, 4, 8))
    long = "".join(f"a,{step / 50},{30 / (1 + step / 50)}\n" for step in range(500))

    def fitted(rows, spec):
        sample = classic.prepare([dataset("id,price,quantity\n" + rows)], spec)
        tracemalloc.start()
        result, people = classic.fit_classic(sample, spec, {}, lambda: None)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return result, {each["id"]: each["alpha"] for each in people}, peak

    fitted(long, ClassicSpec(k=2))  # which imports SciPy
    result, together, peak = fitted(short + long, ClassicSpec(k=k))
    _, others, usual = fitted(short, ClassicSpec(k=result.k))
    assert together == pytest.approx(others | fitted(long, ClassicSpec(k=result.k))[1], rel=1e-5)
    assert peak < 2 * usual


def test_one_long_series_pads_nobody_in_a_demand_fit():
    short = "".join(f"p{n},{price},{(20 + n % 9) / (1 + price)}\n" for n in range(2000) for price in (0, 1, 2, 4, 8))
    long = "".join(f"a,{step / 50},{30 / (1 + step / 50)}\n" for step in range(500))

    def prepared(rows):
        data = [dataset("id,price,quantity\n" + rows)]
        tracemalloc.start()
        sample = demand.prepare(data, DemandSpec())
        nodes = Nodes.of(sample.model, sample.people, np.full((len(sample.people), 3), -1.0), np.array(1.0))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return np.array(nodes), peak

    alone = prepared(long)[0]  # which also imports all that is needed
    (together, peak), (others, usual) = prepared(short + long), prepared(short)
    assert together == pytest.approx(np.concatenate([alone, others], axis=1))
    assert peak < 2 * usual
