"""How long a user waits: from a file to curves in the browser, and for figures and the report over HTTP."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure
from tests.publishing.browser import CHROMIUM, Visit, chromium
from tests.service.harness import KEY, Client, serving
from tests.support import EXAMPLE

REPEATS = 3
ROUTES = {
    "demand curve as a spec": "figures/consumption",
    "demand curve as SVG": "figures/consumption?format=svg",
    "demand curve as a 300 dpi PNG": "figures/consumption?format=png",
    "demand curve as PDF": "figures/consumption?format=pdf",
    "market elasticity as a spec": "figures/market_elasticity",
    "all tables as xlsx": "tables?format=xlsx",
    "report": "report",
    "bundle": "bundle",
}


def run(folder: Path) -> Iterator[Figure]:
    if CHROMIUM is None:
        raise SystemExit("This benchmark needs Chromium on PATH.")
    with serving(folder / "data", DEMANDPOOL_API_KEY=KEY) as service, Client(service.port) as client:
        yield from _in_the_browser(service.port)
        (job,) = client.get("/v1/fits").json()["items"]
        for name, route in ROUTES.items():
            seconds = [_seconds(client, f"{job['result']}/{route}") for _ in range(REPEATS)]
            yield Figure(f"HTTP: {name}, s", statistics.median(seconds), detail=f"the first took {seconds[0]:.2f}")


def _seconds(client: Client, address: str) -> float:
    time.sleep(1)  # until the API has forgotten its last answer
    start = time.perf_counter()
    client.get(address).raise_for_status()
    return time.perf_counter() - start


def _in_the_browser(port: int) -> Iterator[Figure]:
    with chromium() as browser:
        visit = Visit(browser, port)
        page = visit.page
        start = time.perf_counter()
        visit.sign_in(KEY)
        page.evaluate("() => fetch('static/vega.js').then((answer) => answer.ok)")
        yield Figure("Browser: first visit after a start, until it can draw, s", time.perf_counter() - start)
        start = time.perf_counter()
        page.get_by_label("Drop a file here").set_input_files(EXAMPLE)
        page.get_by_role("rowheader", name="campus").wait_for()
        yield Figure("Browser: from a file to how it was read, s", time.perf_counter() - start)
        visit.press("Use these data")
        page.locator(".chart").wait_for()
        yield Figure("Browser: from a file to observed curves, s", time.perf_counter() - start)
        page.get_by_label("male", exact=True).check()
        visit.press("Start the fit")
        page.get_by_role("heading", name="Market demand").wait_for()
        yield Figure("Browser: from a file to fitted curves, s", time.perf_counter() - start, detail="300 people")
        start = time.perf_counter()
        page.get_by_label("Subgroups").select_option("male")
        page.locator(".chart").get_by_text("male = 1").wait_for()
        yield Figure("Browser: to redraw for subgroups, s", time.perf_counter() - start)
