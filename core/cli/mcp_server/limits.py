"""What the user fixes when the server starts, and a caller cannot change: seats, budget and folder."""

from collections.abc import Sequence
from pathlib import Path

from naysay.config.models import SeatSpec, SessionSpec
from naysay.config.session_spec import as_review, build_spec
from naysay.engine import launch
from naysay.errors import UsageError, suggest
from naysay.paths import config_path
from naysay.protocols import registry
from naysay.providers.catalog.presets import PRESETS
from naysay.providers.catalog.seat_validation import complete, stays_here

# Marks the sessions that a caller may read.
TAG = "mcp"


class Limits:
    def __init__(self, file: Path | None, roster: str | None, budget: float | None) -> None:
        """Read the file for every protocol now, since the caller may be able to edit it later."""
        self._folder, self._settings_file = Path.cwd().resolve(), file or config_path()
        self._default = build_spec(file, roster=roster, budget_usd=budget)
        self.budget_usd = self._default.budget_usd
        self._specs: dict[str, SessionSpec | UsageError] = {}
        for name in registry.names():
            try:
                self._specs[name] = build_spec(file, protocol=name, roster=roster, budget_usd=budget)
            except UsageError as error:
                self._specs[name] = error

    def problem(self) -> str | None:
        """Why no session can start, if the seats show it already."""
        return self._problem_with([*self._default.seats, self._default.hub])

    def spec(self, question: str, protocol: str, draft: str, sources: Sequence[str]) -> SessionSpec:
        """The session that a caller asks for. Raises `UsageError`."""
        spec = self._specs.get(protocol.strip().casefold() or ("a2acw" if draft else self._default.protocol))
        if spec is None:
            raise UsageError(f"There is no protocol '{protocol}'. {suggest(protocol, self._specs)}")
        if problem := str(spec) if isinstance(spec, UsageError) else self.problem():
            raise UsageError(problem)
        assert isinstance(spec, SessionSpec)
        attached = [*spec.sources, *(str(self.path(source)) for source in sources)]
        spec = spec.model_copy(update={"question": question, "sources": attached, "tags": [*spec.tags, TAG]})
        if draft:
            spec = spec.model_copy(update={"subject": [str(self.path(draft))]})
            spec = as_review(spec) if spec.protocol == "a2acw" else spec
        _, chosen, settings = launch.checked(spec)
        if problem := self._problem_with([*spec.seats, settings.embedder, *chosen.reserves(settings)]):
            raise UsageError(problem)
        return spec

    def path(self, written: str) -> Path:
        """What a caller names, if it is inside the server's folder. Readers keep includes inside too."""
        try:
            path = (self._folder / Path(written).expanduser()).resolve()
            # This raises for a name that is too long.
            path.exists()
        except (OSError, ValueError, RuntimeError) as error:
            raise UsageError(f"{written[:200]!r} cannot be used as a path: {error}.") from None
        if not path.is_relative_to(self._folder):
            raise UsageError(
                f"{written} is outside {self._folder}, where the server was started. Copy it there."
            )
        if any(part.startswith(".") for part in path.relative_to(self._folder).parts):
            raise UsageError(
                f"{written} is hidden, and hidden files such as .env may hold keys. Name another."
            )
        return path

    def _problem_with(self, seats: Sequence[SeatSpec | None]) -> str | None:
        ask = f"to {self._settings_file}, and then to restart this server"
        if not self._default.seats:
            return f"No seats are set, and only the user can set them. Ask them to add [[seats]] {ask}."
        hosted = dict.fromkeys(seat.model for seat in seats if seat and _may_cost(complete(seat)))
        if hosted and self.budget_usd is None:
            return f"Hosted seats ({', '.join(hosted)}) need a budget. Ask the user to add budget_usd {ask}."
        return None


def _may_cost(seat: SeatSpec) -> bool:
    priced = bool(seat.price and (seat.price.input or seat.price.output))
    return priced or not stays_here(seat) or (seat.provider in PRESETS and PRESETS[seat.provider].hosted)
