"""A person's several tasks, through the worker, Postgres and the API."""

from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from sqlalchemy import text

from demandpool.demand.model.simulate import simulate
from demandpool.demand.results.comparison import Candidate, compare
from demandpool.demand.results.schema import DemandResult
from demandpool.errors import InputError
from tests.support import find, truth


def two_visits(seed):
    """Forty people, who buy half as much after as before. The first answers erratically after."""
    rows = simulate(truth(sizes=(80,), seed=seed))[0].select("id", "price", "consumption")
    task = pl.col("id").rle_id()
    rows = rows.with_columns(
        id=task // 2 + 1, visit=pl.when(task % 2 == 0).then(pl.lit("pre")).otherwise(pl.lit("post"))
    )
    quantity = pl.col("consumption") * pl.when(visit="post").then(0.5).otherwise(1)
    flat = pl.when(id=1, visit="post").then(5)
    return rows.with_columns(study=pl.lit("trial"), consumption=pl.coalesce(flat, quantity)).write_csv()


@pytest.mark.parametrize(("seed", "spec"), [(2, {"kind": "classic"}), (3, {"covariates": ["visit"]})])
def test_a_persons_rows_carry_their_conditions_and_go_together(client, database, seed, spec):
    dataset = client.upload(two_visits(seed))
    job = client.submit(dataset, wait=300, screening="exclude", **spec)
    fit = f"/v1/fits/{job['id']}"
    left_out = client.read(f"{fit}/participants/left-out?limit=1000")["items"]
    assert find(left_out, id="1", condition={"visit": "post"}, reason="failed screening")["task_left_out"]
    rows, used = client.read(f"{fit}/participants?limit=1000")["items"], client.read(fit)["ledger"]["used"]
    assert (len({row["id"] for row in rows}), len(rows)) == (used["participants"], used["tasks"])
    twice = next(row["id"] for row, after in pairwise(rows) if row["id"] == after["id"])
    own = client.read(f"{fit}/participants?id={twice}")["items"]
    assert [row["condition"] for row in own] == [{"visit": "post"}, {"visit": "pre"}]
    assert '"condition_visit"' in client.get(f"{fit}/participants?format=csv&allow_unconverged=true").text

    count = text("SELECT count(*) FROM participant_estimates WHERE job_id = :id")
    assert client.delete(f"/v1/datasets/{dataset}/participants", params={"id": twice}).status_code == 204
    assert database.scalar(count, {"id": job["id"]}) == len(rows) - 2
    assert twice not in {row["id"] for row in client.read(f"{fit}/participants/left-out?limit=1000")["items"]}


def test_a_fit_of_two_visits_from_upload_to_deleting_a_person(client):
    dataset = client.upload(two_visits(seed=1))
    job = client.submit(dataset, wait=300, covariates=["visit"])
    fit = f"/v1/fits/{job['id']}"
    ratio = find(client.read(f"{fit}/groups?by=visit&name=intensity")["rows"], kind="ratio")
    assert (ratio["group"], ratio["lower"] < 2 < ratio["upper"], ratio["probability"] > 0.99) == (
        {"visit": "pre"},
        True,
        True,
    )
    assert "comparisons" in [table["name"] for table in client.read(f"{fit}/tables")["tables"]]
    refusal = client.get(f"{fit}/participants/figures/consumption?id=2&allow_unconverged=true").json()
    assert (refusal["field"], "'visit = post', 'visit = pre'" in refusal["detail"]) == ("condition", True)

    own = client.read(f"{fit}/participants?id=2&prices=0,0.2")["items"]
    first = client.read(f"{fit}/participants?id=2&prices=0,0.2&limit=1")["items"]
    assert first == own[:1]
    sent = [{name: row[name] for name in ("id", "condition", "prices", "quantities")} for row in own[::-1]]
    scores = client.post(f"{fit}/scores", json={"people": sent, "prices": [0, 0.2]}).json()["scores"]
    for score, row in zip(scores, own[::-1], strict=True):
        assert score["condition"] == row["condition"]
        assert score["alpha"] == pytest.approx(row["alpha"], rel=0.01)
        assert score["curves"]["consumption"]["median"] == pytest.approx(row["curves"]["consumption"]["median"])
    figure = client.read(f"{fit}/participants/figures/consumption?id=2&condition=visit:pre")
    assert "their 1 other task" in str(figure["usermeta"])
    assert client.delete(f"/v1/datasets/{dataset}/participants", params={"id": "2"}).status_code == 204
    left = client.read(f"{fit}/participants?limit=4&prices=0")["items"]
    assert [row["id"] for row in left] == ["1", "1", "3", "3"]

    result, gains = DemandResult(**client.read(fit)), np.linspace(0, 1, 40)
    on_first_tasks = np.c_[gains, np.full(40, np.nan)].ravel()
    worse = compare([Candidate("a", result, on_first_tasks), Candidate("b", result, 0 * on_first_tasks)]).fits[1]
    assert (worse.elpd_difference, worse.se_difference) == pytest.approx((-20, gains.std() * 40**0.5))
    with pytest.raises(InputError, match="have been deleted"):
        compare([Candidate("a", result, on_first_tasks), Candidate("b", result, on_first_tasks[2:])])
