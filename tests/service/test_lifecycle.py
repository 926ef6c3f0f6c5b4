"""A job's states in real Postgres, with a kind of job that has several parts."""

import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from db import jobs, keys, results, tables
from db.connection import connect, migrate
from demandpool.cli.private_servers import private_postgres
from demandpool.demand.model.spec import DemandSpec
from demandpool.errors import FitError
from demandpool.job import Outcome
from worker.lifecycle import advance


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with private_postgres(tmp_path_factory.mktemp("lifecycle")) as url:
        engine = connect(url)
        with ThreadPoolExecutor(3) as replicas:
            list(replicas.map(migrate, [engine] * 3))
        with engine.begin() as connection:
            keys.ensure_first_key(connection, None)
        yield engine
        engine.dispose()


@pytest.fixture
def job_id(engine):
    with engine.begin() as connection:
        connection.execute(delete(tables.jobs))
        return jobs.create(connection, 1, DemandSpec(), [])


def use_parts(monkeypatch, run):
    def combine(_, outcomes):
        return Outcome(converged=True, result={"squares": [outcome.result["square"] for outcome in outcomes]})

    steps = SimpleNamespace(plan=lambda _: [{"n": n} for n in range(6)], run=run, combine=combine)
    monkeypatch.setitem(sys.modules, "demandpool.demand.job", steps)


def state(engine, job_id):
    with engine.connect() as connection:
        return jobs.find(connection, 1, job_id)


def test_parts_run_once_each_and_combine_in_order_despite_repeated_messages(engine, job_id, monkeypatch):
    ran = []

    def run(_, part):
        ran.append(part["n"])
        return Outcome(converged=True, result={"square": part["n"] ** 2})

    use_parts(monkeypatch, run)
    advance(engine, list)
    advance(engine, list)
    waiting = state(engine, job_id)
    assert (waiting.status, waiting.heartbeat_at, round(waiting.overall_percent)) == ("running", None, 17)
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(lambda _: advance(engine, list), range(20)))
    advance(engine, list)
    assert sorted(ran) == list(range(6))
    with engine.connect() as connection:
        assert connection.scalar(select(tables.results.c.document).filter_by(job_id=job_id))["squares"] == [
            0,
            1,
            4,
            9,
            16,
            25,
        ]


@pytest.mark.parametrize(("error", "told"), [(FitError("No draws."), True), (KeyError("/a/secret/path"), False)])
def test_a_failed_part_fails_the_job_and_only_our_own_words_are_told(engine, job_id, monkeypatch, error, told):
    def run(*_):
        raise error

    use_parts(monkeypatch, run)
    advance(engine, list)
    advance(engine, list)
    failed = state(engine, job_id)
    assert (failed.status, error.args[0] in failed.error["detail"]) == ("failed", told)
    with engine.connect() as connection:
        assert not connection.scalar(select(func.count()).where(tables.jobs.c.parent_id == job_id))


def test_a_silent_worker_loses_its_claim_and_attempts_are_capped(engine, job_id, monkeypatch):
    monkeypatch.setattr(jobs, "STALE_AFTER", timedelta(0))  # this Postgres has only just started
    for _ in range(jobs.MOST_LOST_WORKERS):
        with engine.begin() as connection:
            claimed = jobs.claim(connection)
            assert jobs.claim(connection) is None
            connection.execute(
                update(tables.jobs).filter_by(id=job_id).values(heartbeat_at=func.now() - timedelta(minutes=1))
            )
            jobs.recover(connection)
            assert not jobs.finish(connection, claimed, "succeeded")
    assert state(engine, job_id).error["type"].endswith("workers-lost")


def test_a_job_long_past_its_deadline_fails_though_its_worker_lives(engine, job_id, monkeypatch):
    monkeypatch.setattr(jobs, "STALE_AFTER", timedelta(0))
    with engine.begin() as connection:
        claimed = jobs.claim(connection)
        for minutes, alive in [(39, True), (41, False)]:
            connection.execute(update(tables.jobs).values(started_at=func.now() - timedelta(minutes=minutes)))
            jobs.recover(connection)
            assert jobs.beat(connection, claimed, "sampling", 50) == alive
    assert state(engine, job_id).error["type"].endswith("deadline")


def test_labs_and_jobs_take_turns_with_a_long_job(engine, job_id):
    def claimed():
        with engine.begin() as connection:
            return jobs.claim(connection)

    with engine.begin() as connection:
        jobs.add_parts(connection, jobs.claim(connection), [{}] * 1000)
    assert claimed().parent_id == job_id
    with engine.begin() as connection:
        own = jobs.create(connection, 1, DemandSpec(), [])
        lab = keys.add_lab(connection, "small")
        first, second = (jobs.create(connection, lab, DemandSpec(), []) for _ in range(2))
    order = [job.parent_id or job.id for job in (claimed() for _ in range(5))]
    assert order == [first, job_id, second, own, job_id]


def test_postgres_refuses_a_second_end_and_a_result_out_of_step(engine, job_id):
    ended = {"finished_at": func.now(), "heartbeat_at": None}

    def refused(statement):
        with pytest.raises(IntegrityError, match="A job"), engine.begin() as connection:
            connection.execute(statement)

    refused(insert(tables.results).values(job_id=job_id, lab_id=1, document={}, curves={}))
    refused(update(tables.jobs).values(status="succeeded", **ended))
    with engine.begin() as connection:
        job = jobs.claim(connection)
        jobs.finish(connection, job, "succeeded")
        results.store(connection, job, Outcome(converged=True, result={}))
    refused(update(tables.jobs).values(status="cancelled"))
    refused(update(tables.jobs).values(status="running", finished_at=None))
    refused(delete(tables.results))


def test_a_batch_of_later_fits_does_not_hold_up_a_job_that_has_begun(engine, job_id):
    with engine.begin() as connection:
        later = [jobs.create(connection, 1, DemandSpec(), []) for _ in range(3)]
    with engine.begin() as connection:
        jobs.add_parts(connection, jobs.claim(connection), [{}] * 3)
    order = []
    for _ in range(6):
        with engine.begin() as connection:
            job = jobs.claim(connection)
        order.append(job.parent_id or job.id)
    assert (order[::2], order[1::2]) == ([job_id] * 3, later)
