"""Prompt templates: the user's own first, then the protocol's, then the ones that all protocols share."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from naysay.errors import UsageError, suggest
from naysay.formats.text_file import read_text
from naysay.paths import config_folder
from naysay.protocols.kit.quoting import Traced, escape_tags, made_safe, parts_of, peer_block
from naysay.session.parts import Part, split_tagged
from naysay.session.state import Check, Note, Turn
from naysay.session.values import Source

if TYPE_CHECKING:
    from jinja2 import Environment

_SHARED = Path(__file__).parent / "prompts"
_MAX_TEMPLATE_BYTES = 1024 * 1024


class Templates:
    """Renders a protocol's templates. Printed values are masked and escaped; `| peer("B")` quotes one."""

    def __init__(self, protocol: str, built_in: Path, chosen: str | None) -> None:
        own = [Path(chosen) / protocol, Path(chosen)] if chosen else []
        self._overrides = (*own, config_folder() / "prompts" / protocol)
        self._built_in = (built_in, _SHARED)
        self._environment = _environment(self._overrides + self._built_in)

    def render(self, name: str, mask: Callable[[str], str], values: Mapping[str, Any]) -> str:
        """Render a template. The string is `Traced`, with a part for each block that it quotes."""
        from jinja2 import TemplateError

        try:
            rendered = self._environment.get_template(f"{name}.j2").render(values, _mask=mask)
        except TemplateError as error:
            raise self._refusal(f"{name}.j2", error) from None
        # A template may write a block's tags itself.
        parts = _stripped(list(parts_of(rendered)))
        return Traced(each for p in parts for each in (split_tagged(p.text) if p.kind == "text" else [p]))

    def check(self) -> None:
        """Refuse an override that is misnamed or malformed, before any call."""
        from jinja2 import TemplateError

        known = sorted(path.name for folder in self._built_in for path in folder.glob("*.j2"))
        for path in (path for folder in self._overrides for path in folder.glob("*.j2")):
            if path.name not in known:
                raise UsageError(f"{path} overrides no prompt. {suggest(path.name, known)}")
            try:
                self._environment.get_template(path.name)
            except TemplateError as error:
                raise self._refusal(path.name, error) from None

    def _refusal(self, name: str, error: Exception) -> UsageError:
        place = next((folder / name for folder in self._overrides if (folder / name).exists()), name)
        line = f", line {number}" if (number := getattr(error, "lineno", None)) else ""
        return UsageError(f"The prompt {place}{line} cannot be used: {error}. Mend it or remove it.")


def _stripped(parts: list[Part]) -> list[Part]:
    if parts and not parts[0].before:
        parts[0] = replace(parts[0], text=parts[0].text.lstrip())
    if parts and not parts[-1].after:
        parts[-1] = replace(parts[-1], text=parts[-1].text.rstrip())
    return parts


def _with_origin(owner: Any, attribute: str, value: Any) -> Any:
    """The attribute's value, marked with its origin if it is a check's, source's, note's or turn's text."""
    match owner, attribute:
        case Check(), "result" if value:
            detail, output = (
                Traced([Part("check", text, owner.id)]) for text in (value.detail, value.output)
            )
            return replace(value, detail=detail, output=output)
        case Source(), "text" | "digest":
            return Traced([Part("source", value, owner.name)])
        case Note(), "text":
            return Traced([Part("note", value, owner.id)])
        case Turn(), "text":
            return Traced([Part("peer", value, owner.id)])
    return value


@lru_cache(maxsize=16)
def _environment(folders: tuple[Path, ...]) -> "Environment":
    from jinja2 import FunctionLoader, StrictUndefined, pass_context
    from jinja2.runtime import Context
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    def load(name: str) -> str | None:
        found = next((folder / name for folder in folders if (folder / name).is_file()), None)
        return read_text(found, _MAX_TEMPLATE_BYTES) if found and Path(name).name == name else None

    @pass_context
    def printed(context: Context, value: Any) -> str:
        mask = context["_mask"]
        return Traced(made_safe(value, mask)) if isinstance(value, Traced) else escape_tags(mask(str(value)))

    @pass_context
    def peer(context: Context, text: str, label: str = "") -> str:
        return peer_block(text, label, context["_mask"])

    class TracingEnvironment(ImmutableSandboxedEnvironment):
        concat = Traced

        def getattr(self, obj: Any, attribute: str) -> Any:
            return _with_origin(obj, attribute, super().getattr(obj, attribute))

    # A session file from someone else can bring templates, so they run sandboxed.
    environment = TracingEnvironment(
        loader=FunctionLoader(load),
        undefined=StrictUndefined,
        finalize=printed,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["peer"] = peer
    return environment
