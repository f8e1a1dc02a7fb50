"""Seats that read their replies from a file, for the demo and for tests.

A reply is chosen from the call's place in the session and nothing else, so resume and fork need no state.
"""

import asyncio
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, ValidationError

from naysay.config.models import Config, SeatSpec
from naysay.errors import UsageError, suggest
from naysay.formats.fences import without_fence
from naysay.formats.text_file import read_text
from naysay.formats.toml_file import TomlFile
from naysay.limits import MAX_SOURCE_BYTES
from naysay.providers.base import Cue, Driver, Host, OnText, Prepared, Request
from naysay.providers.http.stream_filter import TOO_LONG, StreamFilter
from naysay.session.parts import Part
from naysay.session.values import Fault, Reply

_BUILT_IN = Path(__file__).parent / "scripts"
_MATCHERS = ("seat", "role", "phase", "origin")
# In a record, "$T-1" stands for the id of the last earlier turn in the prompt.
_EARLIER_TURN = re.compile(r'"\$T-([1-9])"')


class ScriptedCall(Config):
    model_config = ConfigDict(extra="forbid")

    tool: str
    arguments: dict[str, Any] = {}


class ScriptedReply(Config):
    model_config = ConfigDict(extra="forbid")

    text: str = ""
    record: dict[str, Any] | None = None
    reasoning: str = ""
    # The tools that it calls first, one a round, where it is offered any.
    calls: list[ScriptedCall] = []
    seat: str | None = None
    role: str | None = None
    phase: str | None = None
    origin: str | None = None

    def fit(self, cue: Cue) -> tuple[int, ...] | None:
        """Higher for more matchers, then for the later kind of matcher. None if one does not match."""
        wanted = {name: value for name in _MATCHERS if (value := getattr(self, name)) is not None}
        if any(value.casefold() != getattr(cue, name).casefold() for name, value in wanted.items()):
            return None
        return (len(wanted), *(name in wanted for name in reversed(_MATCHERS)))

    def written(self, record_only: bool) -> str:
        if self.record is None:
            return self.text
        record = json.dumps(self.record, ensure_ascii=False, default=str)
        return record if record_only else f"{self.text.strip()}\n\n```json\n{record}\n```".lstrip()


class Script(Config):
    model_config = ConfigDict(extra="forbid")

    # Seconds a word. A seat's `extra` may set its own.
    delay: float = Field(default=0, ge=0)
    replies: list[ScriptedReply] = Field(min_length=1)

    def line_for(self, cue: Cue) -> ScriptedReply | None:
        fits = [(fit, line) for line in self.replies if (fit := line.fit(cue))]
        if not fits:
            return None
        best = max(fit for fit, _ in fits)
        lines = [line for fit, line in fits if fit == best]
        return lines[min(cue.ordinal(), len(lines) - 1)] if len(lines) > 1 else lines[0]

    async def play(self, request: Request, on_text: OnText) -> Reply:
        cue = request.cue
        line = self.line_for(cue)
        if line is None:
            problem = (
                f"The script has no reply for seat {cue.seat} (role '{cue.role}', phase '{cue.phase}', "
                f"origin '{cue.origin}'). Add one, or a reply with no matchers."
            )
            return Reply("error", cost_usd=0, served="script", fault=Fault("request", problem))
        made = sum(message.role == "tool" for message in request.prompt.messages)
        if request.tools and not request.must_answer and made < len(line.calls):
            call = line.calls[made]
            part = Part(
                "tool_call", json.dumps(call.arguments, default=str), name=call.tool, call_id=f"call_{made}"
            )
            return Reply("stop", parts=[part], cost_usd=0, served="script")
        record_only = request.schema is not None
        earlier = [part.ref for part in request.prompt.parts if part.kind == "earlier"][::-1]
        ids = {str(number): json.dumps(id) for number, id in enumerate(earlier, 1)}
        text = _EARLIER_TURN.sub(lambda found: ids.get(found[1], found[0]), line.written(record_only))
        stream = StreamFilter(on_text)
        delay = float(request.seat.extra.get("delay", self.delay))
        if record_only or not delay:
            stream.feed(text, "" if record_only else line.reasoning)
        else:
            stream.feed("", line.reasoning)
            prose, fence, record = text.partition("```json")
            for word in re.findall(r"\S+\s*|\s+", prose):
                await asyncio.sleep(delay)
                stream.feed(word, "")
            stream.feed(fence + record, "")
        # Even an instant reply lets other tasks run, as a real call does.
        await asyncio.sleep(0)
        text, reasoning = stream.finish()
        fault = TOO_LONG if stream.full else None
        return Reply("length" if fault else "stop", text, reasoning, cost_usd=0, served="script", fault=fault)


class ScriptDriver(Driver):
    def __init__(self) -> None:
        self._scripts: dict[str, Script] = {}

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        for seat in seats:
            self._script(seat)
        return Prepared(list(seats))

    async def call(self, request: Request, on_text: OnText) -> Reply:
        return await self._script(request.seat).play(request, on_text)

    def _script(self, seat: SeatSpec) -> Script:
        if seat.model_id not in self._scripts:
            self._scripts[seat.model_id] = load(seat.model_id)
        return self._scripts[seat.model_id]


def ships_with_naysay(name: str) -> bool:
    """Whether `script/NAME` is one of the built-in scripts, and so reads no file of the user's."""
    return name.casefold() in _built_in()


def _built_in() -> dict[str, Path]:
    return {script.stem: script for script in _BUILT_IN.glob("*.toml")}


def load(name: str) -> Script:
    path = _locate(name)
    try:
        return Script.model_validate(_in_full(_parse(path)))
    except ValidationError as invalid:
        raise UsageError(f"{path}: {_explain(invalid)}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid JSON: {error}.") from None


def _locate(name: str) -> Path:
    path = Path(name).expanduser()
    if path.suffix or path.name != name:
        return path
    built_in = _built_in()
    if name.casefold() not in built_in and not path.exists():
        raise UsageError(f"There is no script or file called '{name}'. {suggest(name, built_in)}")
    return built_in.get(name.casefold(), path)


def _parse(path: Path) -> Any:
    suffix = path.suffix.casefold()
    if suffix == ".toml":
        return TomlFile(path).table
    text = read_text(path, MAX_SOURCE_BYTES)
    if suffix == ".json":
        return json.loads(without_fence(text))
    if suffix == ".jsonl":
        return [json.loads(line) for line in without_fence(text).split("\n") if line.strip()]
    return [part.strip() for part in re.split(r"(?m)^---[^\S\n]*$", text) if part.strip()]


def _in_full(document: Any) -> Any:
    """A bare list stands for the replies, and a bare string for a reply's text."""
    document = _lowered(document) if isinstance(document, dict) else {"replies": document}
    if isinstance(replies := document.get("replies"), list):
        document["replies"] = [{"text": r} if isinstance(r, str) else _lowered(r) for r in replies]
    return document


def _lowered(table: Any) -> Any:
    return {key.casefold(): value for key, value in table.items()} if isinstance(table, dict) else table


def _explain(invalid: ValidationError) -> str:
    errors = invalid.errors()
    error = next((error for error in errors if error["type"] == "extra_forbidden"), errors[0])
    where = error["loc"]
    place = f"reply {int(where[1]) + 1}: " if len(where) > 1 else ""
    if error["type"] == "extra_forbidden":
        known = (ScriptedCall if len(where) > 3 else ScriptedReply if place else Script).model_fields
        return f"{place}there is no key '{where[-1]}'. {suggest(str(where[-1]), known)}"
    if where == ("replies",):
        return "it holds no list of replies. Add one, such as [[replies]] with a text."
    if len(where) == 2:
        return f"{place}it must be a text, or a table with a text."
    return f"{place}{where[-1]}: {error['msg']}."
