"""The FastAPI application. `python -m api.app` prints its OpenAPI document as YAML."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from anyio import CapacityLimiter
from fastapi import FastAPI
from pydantic.json_schema import models_json_schema
from starlette.middleware.cors import CORSMiddleware

from api import datasets, fits, jobs, keys, mappings, monitoring, participants, publishing, questions, results
from api.body_limit import limit_body
from api.dashboard import pages
from api.dashboard.renderer import Renderer
from api.dependencies import RateLimit
from api.etags import tag_results
from api.memory import Memory
from api.problems import Problem, answer_with_problems
from api.settings import Settings
from api.uploads import DatasetJson
from db import broker
from db.connection import connect


@asynccontextmanager
async def _connections(app: FastAPI) -> AsyncIterator[None]:
    app.state.engine, app.state.queue = connect(), broker.celery_app()
    app.state.renderer = Renderer()
    yield
    app.state.renderer.close()
    app.state.queue.close()
    app.state.engine.dispose()


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """With the schemas that routes name but FastAPI does not see."""
        document = super().openapi()
        unseen = models_json_schema(
            [(DatasetJson, "validation"), (Problem, "validation")], ref_template="#/components/schemas/{model}"
        )
        document["components"]["schemas"] = unseen[1]["$defs"] | document["components"]["schemas"]
        return document


def create_app() -> FastAPI:
    app = _App(
        title="demandpool",
        summary="Pooled demand curves from purchase-task studies.",
        version=version("demandpool"),
        lifespan=_connections,
        docs_url=None,  # FastAPI's pages load scripts from other hosts; ours is in api.dashboard
        redoc_url=None,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.settings = settings = Settings.from_environment()
    app.state.memory, app.state.turns = Memory(), defaultdict(lambda: CapacityLimiter(1))
    app.state.reads = RateLimit("reading requests", settings.reads_per_minute)
    app.state.writes = RateLimit("changing requests", settings.writes_per_minute)
    answer_with_problems(app)
    app.add_middleware(limit_body)
    app.add_middleware(tag_results, app.state.memory)
    app.add_middleware(monitoring.observe_requests)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=["Authorization", "Content-Type", "Idempotency-Key", "If-None-Match", "Prefer"],
            expose_headers=["Content-Disposition", "ETag", "Location", "Retry-After", "X-Request-ID"],
        )
    for routes in (
        monitoring,
        datasets,
        mappings,
        fits,
        results,
        questions,
        participants,
        publishing,
        jobs,
        keys,
        pages,
    ):
        app.include_router(routes.router)
    return app


if __name__ == "__main__":
    import yaml

    print(yaml.safe_dump(create_app().openapi(), sort_keys=False, allow_unicode=True, width=120), end="")
