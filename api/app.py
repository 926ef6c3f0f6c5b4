"""The FastAPI application. `python -m api.app` prints its OpenAPI document as YAML."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from pydantic.json_schema import models_json_schema
from sqlalchemy import select

from api import datasets, fits, jobs, mappings, results
from api.body_limit import limit_body
from api.dependencies import Database
from api.problems import Problem, answer_with_problems, documented
from api.uploads import DatasetJson
from db import broker
from db.connection import connect


@asynccontextmanager
async def _connections(app: FastAPI) -> AsyncIterator[None]:
    app.state.engine, app.state.queue = connect(), broker.celery_app()
    yield
    app.state.queue.close()
    app.state.engine.dispose()


def health(engine: Database) -> dict[str, str]:
    """200 once fits can be accepted. Needs no key."""
    with engine.connect() as connection:
        connection.execute(select(1))
    broker.queue_length()
    return {"status": "ok"}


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
        docs_url=None,  # FastAPI's pages load scripts from other hosts
        redoc_url=None,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    answer_with_problems(app)
    app.add_middleware(limit_body)
    app.get("/health", tags=["service"], responses=documented(503))(health)
    for routes in (datasets, mappings, fits, results, jobs):
        app.include_router(routes.router)
    return app


if __name__ == "__main__":
    import yaml

    print(yaml.safe_dump(create_app().openapi(), sort_keys=False, allow_unicode=True, width=120), end="")
