"""Refuse a body past the limit, as a problem. Starlette's own limit answers in plain text."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from demandpool.data.intake.limits import MOST_BYTES

FORM_ROOM, MOST_JSON_BYTES = 2**20, 5_000_000


def limit_body(app: ASGIApp) -> ASGIApp:
    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        received, upload = 0, scope.get("path") == "/v1/datasets"
        most = MOST_BYTES if upload else MOST_JSON_BYTES

        def refuse_above_limit(size: int) -> None:
            if size > most + (FORM_ROOM if upload else 0):
                raise HTTPException(413, f"The body is larger than the limit of {most:,} bytes.")

        async def counting() -> Message:
            nonlocal received
            refuse_above_limit(int(Headers(scope=scope).get("content-length", 0)))
            message = await receive()
            refuse_above_limit(received := received + len(message.get("body", b"")))
            return message

        await app(scope, counting if scope["type"] == "http" else receive, send)

    return limited
