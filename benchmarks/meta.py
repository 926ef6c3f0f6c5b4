"""Questions against the fit that they are asked of, and leave-one-study-out on one worker and on two."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.fitting import COVARIATES, case_study
from benchmarks.measure import Figure
from benchmarks.service import latency, service, timed_fit
from demandpool.demand.model.simulate import simulate
from tests.support import truth

SEXES = "covariate=male:1&versus_covariate=male:0"
QUESTIONS = {
    "Contrast of Omax": f"contrast?name=omax&{SEXES}&ratio_above=",
    "Contrast of market Pmax": f"contrast?name=market_pmax&{SEXES}&ratio_above=",
    "Contrast of mean consumption": "contrast?name=mean_consumption&study=A&versus_study=B&prices=0.5,2,",
    "Scenario with a cut, by sex": "scenarios?from_price=0.5&cut=0.3&by=male&to_price=",
}


def questions(folder: Path) -> Iterator[Figure]:
    data = case_study(folder)
    with service(folder) as (client, _, _, add_worker):
        add_worker()
        job, fitting = timed_fit(client, client.upload(data), covariates=COVARIATES)
        for name, query in QUESTIONS.items():
            address = f"{job['result']}/{query}"
            seconds = latency(lambda number, at=address: client.get(f"{at}{1 + number / 100}").raise_for_status(), 21)
            detail = f"{1000 * seconds:.0f} ms; the fit took {fitting:.1f} s"
            yield Figure(f"{name}: wait over the fit's", seconds / fitting, 1 / 100, detail)


def leaving_out(folder: Path) -> Iterator[Figure]:
    data, seconds = simulate(truth(sizes=[80] * 7))[0].write_csv().encode(), []
    with service(folder) as (client, _, _, add_worker):
        for core in (0, 1):
            add_worker(core)
            seconds.append(timed_fit(client, client.upload(data), kind="sensitivity", leave_out=["studies"])[1])
    detail = f"{seconds[1]:.1f} of {seconds[0]:.1f} s"
    yield Figure("Leave-one-study-out: two workers' time over one's", seconds[1] / seconds[0], 0.6, detail)
