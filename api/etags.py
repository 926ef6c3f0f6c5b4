"""Finished results never change: give them ETags, and answer a repeated request from memory."""

import hashlib
import re
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.memory import Memory

RESULTS = re.compile(r"/v1/(fits/[^/]+(?!.*/participants)(/.*)?|comparisons)")
RawHeaders = list[tuple[bytes, bytes]]


def tag_results(app: ASGIApp, memory: Memory) -> ASGIApp:
    async def tagging(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] == "GET" and RESULTS.fullmatch(scope["path"]):
            await _serve_result(app, memory, scope, receive, send)
            return

        async def unstored(message: Message) -> None:
            if message["type"] == "http.response.start" and scope["path"].startswith("/v1/"):
                message["headers"] = [*message["headers"], (b"cache-control", b"no-store")]
                if scope["method"] == "DELETE" and message["status"] < 400:
                    memory.forget()
            await send(message)

        await app(scope, receive, unstored)

    return tagging


async def _serve_result(app: ASGIApp, memory: Memory, scope: Scope, receive: Receive, send: Send) -> None:
    asked = Headers(scope=scope)
    key = asked.get("authorization"), scope["path"], scope["query_string"]
    answer = await memory.recall(key, lambda: _answer(app, scope, receive), _kept_bytes)
    scope["route"] = answer["route"]
    status, headers, body = answer["status"], answer["headers"], answer["body"]
    if status == 200 and answer["tag"] in asked.get("if-none-match", ""):
        status, headers, body = 304, headers[-2:], b""
    await send({"type": "http.response.start", "status": status, "headers": list(headers)})
    await send({"type": "http.response.body", "body": body})


def _kept_bytes(answer: dict[str, Any]) -> int | None:
    return len(answer["body"]) if answer["status"] == 200 else None


async def _answer(app: ASGIApp, scope: Scope, receive: Receive) -> dict[str, Any]:
    messages: list[Message] = []

    async def collect(message: Message) -> None:
        messages.append(message)

    await app(scope, receive, collect)
    status, body = messages[0]["status"], b"".join(message.get("body", b"") for message in messages[1:])
    tag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
    more: RawHeaders = [(b"etag", tag.encode()), (b"cache-control", b"private, no-cache")] if status == 200 else []
    headers = [*messages[0]["headers"], *more]
    return {"status": status, "headers": headers, "body": body, "tag": tag, "route": scope.get("route")}
