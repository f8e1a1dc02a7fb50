"""One attempt over HTTP. Whatever goes wrong comes back as a fault, and is never raised."""

import asyncio
import json
import math
import time
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

import httpx
from pydantic_core import PydanticSerializationError, to_json

from naysay.providers.auth.addresses import host_of, on_this_machine
from naysay.providers.base import OnText, Request
from naysay.providers.dialects import DIALECTS, chat_format
from naysay.providers.dialects.base import Chat, Json, Post, RequestOptions, Target
from naysay.providers.http.connections import Connections, proxy_for
from naysay.providers.http.fallbacks import allowed, first_options, plainer
from naysay.providers.http.faults import classify, is_refusal, quoted
from naysay.providers.http.response import MISSHAPEN, ResponseReader
from naysay.providers.http.sse import parse
from naysay.session.values import Fault, Reply
from naysay.text import storable

# Seconds without progress. Hosted models reason in silence, and a CPU reads a long prompt slowly.
_HOSTED_PATIENCE, _OWN_PATIENCE = 300, 600
# The same while a block of hidden reasoning is open. Giving up on one means paying for it twice.
_THINKING_PATIENCE = 1800
# Seconds to wait for the body to end after the last frame, so that the connection can be used again.
_GRACE = 1
_MAX_DOCUMENT_BYTES = 16 * 1024 * 1024
# A malformed international host name raises UnicodeError.
_BROKEN = (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL)


class Transport:
    def __init__(self) -> None:
        self._connections = Connections()
        self._learned: dict[tuple[str, str, str | None, str | None], RequestOptions] = {}

    async def chat(self, target: Target, request: Request, on_text: OnText) -> Reply:
        """A request that is rejected for an optional part costs nothing, and is sent again without it."""
        model = (target.address, target.seat.model, target.seat.api, target.seat.effort)
        options = known = self._learned.get(model) or first_options(target)
        while True:
            seat, chat, dropped = allowed(request, options)
            to = replace(target, seat=seat)
            reply = await self._stream(to, chat, on_text)
            if reply.ending != "error" or reply.cost_usd != 0 or reply.text or not reply.fault:
                if options != known:
                    self._learned[model] = options
                return replace(reply, dropped=dropped)
            if (simpler := plainer(to, chat, reply.fault)) is None:
                return reply
            options = simpler

    async def embed(self, target: Target, text: str) -> Reply:
        dialect = DIALECTS[target.preset.dialect]
        post = dialect.embedding(target, storable(text))
        if post is None:
            problem = f"{target.preset.name} offers no embeddings. Choose another embedder."
            return Reply("error", cost_usd=0, fault=Fault("request", problem))
        body = _merged(post.body, target.seat.extra)
        document = await self.fetch(target, post.url, _patience(target), body)
        if isinstance(document, Reply):
            return document
        reading = ResponseReader(target, lambda text, reasoning: None)
        try:
            vector = tuple(map(float, dialect.vector(document, reading.draft)))
        except MISSHAPEN:
            vector = ()
        if not vector or not all(map(math.isfinite, vector)):
            problem = f"{host_of(target.address)} sent no embedding. Check that the model makes them."
            return Reply("error", fault=Fault("request", problem))
        cost, served = reading.draft.cost_usd, reading.name(reading.draft.served)
        return Reply("stop", usage=reading.usage(), cost_usd=cost, served=served, vector=vector)

    async def fetch(self, target: Target, url: str, seconds: float, body: Json | None = None) -> Any:
        """A JSON document, None if the answer is not JSON, or the `Reply` of a failure."""
        try:
            async with asyncio.timeout(seconds), self._open(target, url, body) as response:
                if not response.is_success:
                    return await _turned_away(target, response)
                return parse(await _body(response))
        except _BROKEN as error:
            return _broken(target, error, seconds)

    async def aclose(self) -> None:
        await self._connections.aclose()

    @asynccontextmanager
    async def _open(self, target: Target, url: str, body: Json | None) -> AsyncIterator[httpx.Response]:
        headers = DIALECTS[target.preset.dialect].headers(target)
        content = None
        if body is not None:
            content = _encoded(body)
            headers["content-type"] = "application/json"
        client = self._connections.to(target.address)
        async with client.stream(
            "POST" if content else "GET", url, content=content, headers=headers
        ) as reply:
            yield reply

    async def _stream(self, target: Target, chat: Chat, on_text: OnText) -> Reply:
        prompt, responses = chat.prompt, chat.options.responses
        post = chat_format("responses" if responses else target.preset.dialect).chat(target, chat)
        post = Post(post.url, _merged(post.body, target.seat.extra))
        reading, patience = ResponseReader(target, on_text, responses), _patience(target)
        try:
            async with _deadline(patience) as deadline, self._open(target, post.url, post.body) as response:
                if not response.is_success:
                    return await _turned_away(target, response)
                async for chunk in _chunks(response):
                    was_thinking = reading.draft.thinking
                    if reading.feed(chunk) or was_thinking != reading.draft.thinking:
                        deadline.progressed = time.monotonic()
                    deadline.thinking = reading.draft.thinking
                    if reading.over:
                        break
                    if reading.draft.done:
                        deadline.end_within(_GRACE)
        except _BROKEN as error:
            failure = _broken(target, error, patience)
            return failure if failure.cost_usd == 0 else reading.reply(prompt, failure.fault)
        return reading.reply(prompt)


class _Deadline:
    """Passes when nothing has progressed for a while. Noting progress is one store, and moves no timer."""

    def __init__(self, timeout: asyncio.Timeout, patience: float) -> None:
        self.progressed = time.monotonic()
        self.thinking = False
        self._timeout = timeout
        self._patience = patience
        self.timer = asyncio.get_running_loop().call_later(patience, self._look)

    def end_within(self, seconds: float) -> None:
        if self._timeout.when() is None:
            self._timeout.reschedule(asyncio.get_running_loop().time() + seconds)

    def _look(self) -> None:
        patience = max(self._patience, _THINKING_PATIENCE) if self.thinking else self._patience
        left = self.progressed + patience - time.monotonic()
        if left > 0:
            self.timer = asyncio.get_running_loop().call_later(min(left, self._patience), self._look)
        else:
            self.end_within(0)


@asynccontextmanager
async def _deadline(patience: float) -> AsyncIterator[_Deadline]:
    async with asyncio.timeout(None) as timeout:
        deadline = _Deadline(timeout, patience)
        try:
            yield deadline
        finally:
            deadline.timer.cancel()


def _encoded(body: Json) -> bytes:
    try:
        return to_json(body)
    except PydanticSerializationError:
        # The fast writer refuses lone surrogates.
        return storable(json.dumps(body, ensure_ascii=False)).encode()


def _chunks(response: httpx.Response) -> AsyncIterable[bytes]:
    """The body as it arrives. Where nothing is compressed, httpx's decoding layers would only cost time."""
    if "content-encoding" in response.headers:
        return response.aiter_bytes()
    assert isinstance(response.stream, httpx.AsyncByteStream)
    return response.stream


def _patience(target: Target) -> float:
    return target.seat.timeout or (_HOSTED_PATIENCE if target.preset.hosted else _OWN_PATIENCE)


def _merged(body: Json, extra: Json) -> Json:
    merged = dict(body)
    for name, value in extra.items():
        ours = body.get(name)
        if isinstance(ours, dict) and isinstance(value, dict):
            value = _merged(ours, value)
        elif isinstance(ours, list) and isinstance(value, list):
            value = ours + value
        merged[name] = value
    return merged


async def _body(response: httpx.Response) -> bytes:
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        if len(data) > _MAX_DOCUMENT_BYTES:
            break
    return bytes(data)


async def _turned_away(target: Target, response: httpx.Response) -> Reply:
    try:
        data = await _body(response)
    except httpx.HTTPError:
        data = b""
    body = parse(data) or data.decode(errors="replace").strip() or response.reason_phrase
    if response.is_redirect:
        body = f"moved to {response.headers.get('location', '').partition('?')[0]}"
    fault = classify(target, response.status_code, body, response.headers)
    if response.is_client_error and is_refusal(body):
        return Reply("refused", cost_usd=0, fault=replace(fault, kind="request"))
    return Reply("error", cost_usd=0, fault=fault)


def _broken(target: Target, error: Exception, patience: float) -> Reply:
    """Once a request has gone out it may be billed, so its cost is unknown."""
    host = host_of(target.address)
    if isinstance(error, TimeoutError):
        problem = (
            f"{host} sent no text for {patience:g} s. If the model is that slow, raise the seat's timeout."
        )
        return Reply("error", fault=Fault("timeout", problem, retryable=True))
    cause = quoted(target, str(error)).rstrip(".") or type(error).__name__
    if not isinstance(error, _NEVER_SENT):
        return Reply("error", fault=Fault("network", f"The connection to {host} broke: {cause}.", True))
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        problem = f"The certificate of {host} is not trusted: {cause}. Name its authority in SSL_CERT_FILE."
        return Reply("error", cost_usd=0, fault=Fault("network", problem))
    if proxy_for(target.address):
        problem = f"{host} cannot be reached through the proxy: {cause}. Check HTTPS_PROXY and NO_PROXY."
    elif on_this_machine(target.address) and "SSL" not in cause:
        start = "`ollama serve`" if target.preset.dialect == "ollama" else "the server"
        problem = f"Nothing answers at {host}. Start {start}, or check the seat's base_url."
    else:
        problem = f"{host} cannot be reached: {cause}. Check the network and the address."
    return Reply("error", cost_usd=0, fault=Fault("network", problem, retryable=True))
