"""A session's spec, from its file, the flags or arguments that override it, and the user's defaults."""

from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from naysay.config.models import SeatSpec, SessionSpec, SourceSpec
from naysay.config.session_file import load_session_file
from naysay.config.sources import split_sources
from naysay.config.user_config import load_user_config, own_config_or_defaults
from naysay.errors import UsageError
from naysay.formats.toml_file import check_table
from naysay.protocols import registry

SeatLike = str | dict[str, Any] | SeatSpec
SourceLike = str | PathLike[str] | dict[str, Any]


def build_spec(
    file: Path | None,
    *,
    protocol: str | None = None,
    seats: Sequence[SeatLike] = (),
    hub: SeatLike | None = None,
    roster: str | None = None,
    sources: Sequence[SourceLike] = (),
    subject: Sequence[SourceLike] = (),
    settings: dict[str, Any] | None = None,
    effort: str | None = None,
    max_tokens: int | None = None,
    outline_only: bool = False,
    **others: Any,
) -> SessionSpec:
    """Build a spec from the session file, if any, with the arguments overriding it. Raises `UsageError`.

    `outline_only` leaves out the file's settings, whose protocol would take time to import.
    """
    if file:
        settings_models = None if outline_only else lambda name: registry.load(name).settings_model
        spec = load_session_file(file, registry.names(), settings_models, protocol)
    else:
        spec = SessionSpec(protocol=protocol or SessionSpec().protocol)
    if roster and seats:
        raise UsageError("A roster and seats both name the seats. Give one or the other.")
    if roster or not (seats or spec.seats):
        config = load_user_config()
        chosen = config.roster(roster) if roster else config
        spec = spec.model_copy(update={"seats": chosen.seats, "hub": spec.hub or chosen.hub})
    if spec.budget_usd is None:
        spec = spec.model_copy(update={"budget_usd": own_config_or_defaults().budget_usd})
    known = [*spec.seats, *([spec.hub] if spec.hub else [])]
    given = others | {
        "seats": [seat_spec(seat, known) for seat in seats],
        "hub": hub and seat_spec(hub, known),
    }
    for key, listed in (("sources", sources), ("subject", subject)):
        given[key], options = split_sources(map(_source_spec, listed), _absolute)
        spec = spec.model_copy(update={"read_options": spec.read_options | options})
    given = {key: value for key, value in given.items() if value not in (None, [], ())}
    overrides = {key: value for key, value in (settings or {}).items() if value is not None}
    checked = check_table(
        SessionSpec, {k: v for k, v in given.items() if k not in ("seats", "hub")}, "the session"
    )
    given |= {key: getattr(checked, key) for key in checked.model_fields_set}
    spec = spec.model_copy(update=given | {"settings": spec.settings | overrides})
    for_all = {
        name: value for name, value in (("effort", effort), ("max_tokens", max_tokens)) if value is not None
    }
    check_table(SeatSpec, {"model": "", **for_all}, "the session")
    seated = [seat.model_copy(update=for_all) for seat in spec.seats]
    return spec.model_copy(update={"seats": seated, "hub": spec.hub and spec.hub.model_copy(update=for_all)})


def _source_spec(source: SourceLike) -> SourceSpec:
    table = source if isinstance(source, dict) else {"path": source}
    written = {key: fspath(value) if isinstance(value, PathLike) else value for key, value in table.items()}
    return check_table(SourceSpec, written, "a source")


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())


def seat_spec(seat: SeatLike, known: Sequence[SeatSpec] = ()) -> SeatSpec:
    """Build a seat. A bare model name reuses a seat with that model from `known` or the user's config."""
    if isinstance(seat, SeatSpec):
        return seat
    if isinstance(seat, dict):
        return check_table(SeatSpec, seat, "a seat")
    provider, _, name = seat.strip().partition("/")
    if provider.casefold() == "script" and Path(name).suffix:
        return SeatSpec(model=f"script/{Path(name).expanduser().absolute()}")
    config = load_user_config()
    own = [*known, *config.seats, *(spec for roster in config.rosters.values() for spec in roster.seats)]
    if same := next((spec for spec in own if spec.model == seat.strip()), None):
        return same
    # Another model on the one server that the session already uses.
    servers = {(spec.base_url, spec.api_key_env) for spec in known if spec.provider == provider.casefold()}
    base_url, api_key_env = servers.pop() if len(servers) == 1 else (None, None)
    return SeatSpec(model=seat.strip(), base_url=base_url, api_key_env=api_key_env)


def as_review(spec: SessionSpec) -> SessionSpec:
    """The session as a whole review of its subject."""
    if spec.protocol != "a2acw":
        raise UsageError(f"A draft is reviewed under a2acw, and this session is set up for {spec.protocol}.")
    return spec.model_copy(update={"settings": spec.settings | {"review": True}})
