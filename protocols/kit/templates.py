"""Prompt templates: the user's own first, then the protocol's, then the ones that all protocols share."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from naysay.errors import UsageError, suggest
from naysay.paths import config_folder
from naysay.protocols.kit.window import block, defuse
from naysay.text import read_text

if TYPE_CHECKING:
    from jinja2 import Environment

_SHARED = Path(__file__).parent / "prompts"
_MAX_TEMPLATE_BYTES = 1024 * 1024


class _Quoted(str):
    """A block that is already masked and delimited."""


class Templates:
    """Whatever a template prints is masked and cannot break out of a block. `| peer("B")` quotes it."""

    def __init__(self, protocol: str, built_in: Path, chosen: str | None) -> None:
        own = [Path(chosen) / protocol, Path(chosen)] if chosen else []
        self._overrides = (*own, config_folder() / "prompts" / protocol)
        self._built_in = (built_in, _SHARED)
        self._environment = _environment(self._overrides + self._built_in)

    def render(self, name: str, mask: Callable[[str], str], values: Mapping[str, Any]) -> str:
        from jinja2 import TemplateError

        try:
            return self._environment.get_template(f"{name}.j2").render(values, _mask=mask).strip()
        except TemplateError as error:
            raise self._refusal(f"{name}.j2", error) from None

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
        return value if isinstance(value, _Quoted) else defuse(context["_mask"](str(value)))

    @pass_context
    def peer(context: Context, text: str, label: str = "") -> str:
        return _Quoted(block("peer", context["_mask"](str(text)), label=label))

    # A session file from someone else can bring templates, so they run sandboxed.
    environment = ImmutableSandboxedEnvironment(
        loader=FunctionLoader(load),
        undefined=StrictUndefined,
        finalize=printed,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["peer"] = peer
    return environment
