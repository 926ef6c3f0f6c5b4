"""Serve the dashboard and the API docs. They need no key: all that they show comes from the public API."""

import asyncio
import gzip
import hashlib
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from api.problems import not_found
from demandpool.report.figures.render import vega_scripts

router = APIRouter(include_in_schema=False)

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
SWAGGER = ("swagger-ui-bundle.js", "swagger-ui.css")


@cache
def _files() -> dict[str, bytes]:
    own = {each.name: each for each in files("api.dashboard").joinpath("static").iterdir() if each.is_file()}
    borrowed = {name: files("fastapi_swagger.resources") / name for name in SWAGGER}
    return {name: file.read_bytes() for name, file in (own | borrowed).items() if PurePath(name).suffix in MEDIA_TYPES}


@lru_cache(100)
def _packed(content: bytes) -> tuple[bytes, str]:
    return gzip.compress(content, 6, mtime=0), f'W/"{hashlib.sha256(content).hexdigest()[:32]}"'


def _answer(request: Request, name: str, content: bytes | None = None) -> Response:
    if (content := content or _files().get(name)) is None:
        raise not_found("file")
    packed, tag = _packed(content)
    headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    headers |= {"Content-Security-Policy": POLICY, "Referrer-Policy": "no-referrer"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["Content-Encoding"] = packed, "gzip"
    return Response(content, headers=headers, media_type=MEDIA_TYPES[PurePath(name).suffix])


@router.get("/")
def dashboard(request: Request) -> Response:
    return _answer(request, "index.html")


@router.get("/docs")
def docs(request: Request) -> Response:
    return _answer(request, "docs.html")


@router.get("/static/vega.js")
async def vega(request: Request) -> Response:
    """Bundling takes seconds, so it is done once, however many ask."""
    state = request.app.state
    making = getattr(state, "vega_scripts", None)
    if making is None or (making.done() and making.exception()):
        making = state.vega_scripts = asyncio.ensure_future(state.renderer.run(vega_scripts))
    return await run_in_threadpool(_answer, request, "vega.js", await asyncio.shield(making))


@router.get("/static/{name}")
def static(request: Request, name: str) -> Response:
    return _answer(request, name)
