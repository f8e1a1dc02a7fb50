"""Checking a seat and filling in its defaults, with no network."""

import json
import re
from collections.abc import Iterator
from typing import Any

from naysay.config.backends import BACKENDS, backend_of
from naysay.config.models import Price, SeatSpec
from naysay.errors import UsageError, suggest
from naysay.providers.agents.recipes import RECIPES, recipe_of
from naysay.providers.auth.addresses import address_of, host_of, on_this_machine, tidy
from naysay.providers.catalog.labs import lab_of
from naysay.providers.catalog.presets import PRESETS
from naysay.providers.local import pinned_models

PROVIDERS = (*PRESETS, *BACKENDS)
FREE = Price(input=0, output=0)
# The default reply cap on a server of the user's own whose window is unknown.
MAX_TOKENS = 4096
# A reply whose reasoning uses up the default cap is asked for again with this many times as much.
_RETRY_FACTOR = 4

_KEY = re.compile(r"\b(?:sk-|sk_|gsk_|xai-|hf_|AIza|Bearer )[\w.-]{12,}")
_SECRET_FIELD = re.compile(
    r"(?:x|.*(?:api|access|auth|secret))(?:key|token)|authorization|password|secret|token"
)
# The budget's worst case and the record of what was asked both rest on these.
_OUR_FIELDS = {"model", "messages", "contents", "input", "stream", "n", "candidatecount"}
_CAP_FIELDS = {"maxtokens", "maxcompletiontokens", "maxoutputtokens", "numpredict", "npredict"}


def complete(spec: SeatSpec) -> SeatSpec:
    """The seat with its defaults. Raises `UsageError` for a mistake; completing twice changes nothing."""
    spec = spec.model_copy(update={"model": _model_name(spec.model)})
    _check_key_variable(spec)
    _check_extra(spec)
    _check_address(spec)
    _check_options(spec)
    _check_agent(spec)
    defaults = _local_defaults(spec) if spec.backend.built_in else _defaults(spec)
    return spec.model_copy(update={k: v for k, v in defaults.items() if getattr(spec, k) is None})


def default_caps(spec: SeatSpec, context: int | None) -> dict[str, int | None]:
    """The `max_tokens` and `retry_max_tokens` of a seat that sets neither, in a window of this size."""
    preset = PRESETS.get(spec.provider)
    cap = preset.max_tokens if preset and (preset.hosted or context) else MAX_TOKENS
    cap = min(cap, context // 4) if context else cap
    return {"max_tokens": cap, "retry_max_tokens": _RETRY_FACTOR * cap if preset else None}


def destination(spec: SeatSpec) -> str:
    """Who receives this seat's prompts."""
    if spec.backend.manual:
        return "wherever you paste them"
    if spec.backend.agent:
        return f"the provider of agent/{spec.agent}"
    if spec.provider not in PRESETS:
        return "this machine"
    address = address_of(spec)
    if on_this_machine(address):
        cloud = spec.provider == "ollama" and spec.model_id.endswith((":cloud", "-cloud"))
        return "ollama.com" if cloud else "this machine"
    if spec.provider == "openrouter":
        return f"{host_of(address)} and {spec.upstream or 'the host it picks'}"
    return host_of(address)


def stays_here(spec: SeatSpec) -> bool:
    """Whether naysay keeps all of this seat's prompts on this machine."""
    return spec.backend.manual or destination(spec) == "this machine"


def _defaults(spec: SeatSpec) -> dict[str, Any]:
    preset, recipe = PRESETS.get(spec.provider), recipe_of(spec)
    return {
        "context": recipe and recipe.context,
        "lab": None if spec.backend.scripted else lab_of(spec.model_id) or (recipe and recipe.lab),
        "record": "followup" if preset and preset.followup else "inline",
        **({} if spec.max_tokens else default_caps(spec, spec.context)),
        "price": FREE if spec.backend.free else None,
    }


def _local_defaults(spec: SeatSpec) -> dict[str, Any]:
    if spec.model_id not in pinned_models.SIZES:
        advice = suggest(spec.model, (f"local/{name}" for name in pinned_models.SIZES))
        raise UsageError(f"There is no built-in model '{spec.model}'. {advice}")
    pinned = pinned_models.SIZES[spec.model_id]
    return {
        "lab": pinned_models.LAB,
        "record": "followup",
        "max_tokens": min(pinned.max_tokens, (spec.context or pinned.context) // 4),
        "context": max(pinned.context, 2 * (spec.max_tokens or 0)),
        "price": FREE,
        "small": spec.model_id != "large",
    }


def _model_name(written: str) -> str:
    provider, slash, model = (part.strip() for part in written.partition("/"))
    if _KEY.match(provider) or _KEY.match(model):
        raise UsageError("A seat's model looks like a key. Write provider/model, and keep keys in .env.")
    name = provider.casefold()
    if name not in PROVIDERS:
        if not slash and lab_of(name):
            raise UsageError(
                f"'{provider}' names no provider. Write provider/model, such as '{_likely(provider)}'."
            )
        raise UsageError(
            f"'{written}' is not provider/model: there is no provider '{provider}'. "
            + suggest(provider, PROVIDERS)
        )
    if not model and not backend_of(name).manual:
        raise UsageError(f"'{written}' names no model. Write {name}/MODEL; `naysay doctor` lists models.")
    if not model.isprintable():
        raise UsageError(f"The model name {written!r} has a control character in it. Type it again.")
    return f"{name}/{model.casefold() if backend_of(name).built_in else model}" if model else name


def _likely(model: str) -> str:
    lab = lab_of(model)
    provider = "gemini" if model.casefold().startswith("gemini") else lab
    return f"{provider if provider in PRESETS and ':' not in model else 'ollama'}/{model}"


def _check_address(spec: SeatSpec) -> None:
    preset = PRESETS.get(spec.provider)
    if preset is None and spec.base_url:
        raise UsageError(f"'{spec.model}' takes no base_url. For a server, use compat/MODEL or ollama/MODEL.")
    if preset and spec.base_url:
        tidy(spec.base_url, preset, f"base_url of '{spec.model}'")
    elif spec.provider == "compat":
        address_of(spec)
    if _KEY.search(spec.base_url or ""):
        raise UsageError(f"base_url of '{spec.model}' has a key in it. Name its variable with api_key_env.")


def _check_options(spec: SeatSpec) -> None:
    if spec.api_version and not re.fullmatch(r"[\w.-]+", spec.api_version, re.ASCII):
        raise UsageError(f"api_version of '{spec.model}' is not a version. Write it like \"2024-10-21\".")
    delay = spec.extra.get("delay", 0) if spec.backend.scripted else 0
    if not isinstance(delay, int | float) or delay < 0:
        raise UsageError(f"extra.delay of '{spec.model}' must be a number of seconds a word, such as 0.05.")
    if spec.api and not (spec.provider in PRESETS and PRESETS[spec.provider].dialect == "openai"):
        raise UsageError(f"'{spec.model}' has an api, which only chooses between OpenAI's two. Remove it.")
    if spec.upstream and spec.provider != "openrouter":
        raise UsageError(f"'{spec.model}' has an upstream, which only openrouter seats can pin. Remove it.")


def _check_agent(spec: SeatSpec) -> None:
    if not spec.backend.agent:
        if spec.command is not None or spec.agent_tools:
            raise UsageError(
                f"'{spec.model}' takes no command or agent_tools. They are for agent/NAME seats."
            )
    elif spec.command is None:
        if not recipe_of(spec):
            advice = suggest(spec.model, (f"agent/{name}" for name in RECIPES))
            raise UsageError(
                f"naysay does not know how to start '{spec.model}'. Give the seat a command. {advice}"
            )
    elif not (spec.command and spec.command[0].strip()) or any("\0" in word for word in spec.command):
        raise UsageError(
            f'command of \'{spec.model}\' must list a program and its arguments, as ["goose", "acp"].'
        )
    elif any(_KEY.search(word) for word in spec.command):
        raise UsageError(
            f"command of '{spec.model}' has a key in it, and is recorded. Export the key instead."
        )


def _check_key_variable(spec: SeatSpec) -> None:
    name = spec.api_key_env
    if name is None:
        return
    random_looking = any(
        len(run) >= 20 and re.search(r"\d", run) and re.search("[A-Za-z]", run) for run in name.split("_")
    )
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or _KEY.match(name) or random_looking:
        raise UsageError(
            f"api_key_env of '{spec.model}' must be the name of a variable, such as MY_KEY, and never "
            "the key itself. Put the key in the environment or in a .env file."
        )


def _check_extra(spec: SeatSpec) -> None:
    place = f"extra of '{spec.model}'"
    try:
        written = json.dumps(spec.extra, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        raise UsageError(f"{place} holds a value that JSON lacks, such as a date. Quote it.") from None
    if _KEY.search(written) or any(_SECRET_FIELD.fullmatch(_bare(name)) for name in _names(spec.extra)):
        raise UsageError(
            f"{place} holds what looks like a key, and extra is recorded. "
            "Name the key's variable with api_key_env instead."
        )
    tuning = [spec.extra.get(table) for table in ("options", "generationConfig", "generation_config")]
    for name in [name for table in (spec.extra, *tuning) if isinstance(table, dict) for name in table]:
        if _bare(name) in _CAP_FIELDS:
            raise UsageError(f"{place} sets '{name}', which the budget cannot see. Use max_tokens instead.")
        if _bare(name) == "numctx":
            raise UsageError(f"{place} sets '{name}', which prompts are not fitted to. Use context instead.")
        if _bare(name) in _OUR_FIELDS:
            raise UsageError(f"{place} sets '{name}', which naysay sets itself. Remove it.")


def _bare(name: str) -> str:
    return re.sub("[_-]", "", name.casefold())


def _names(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from map(str, value)
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _names(inner)
