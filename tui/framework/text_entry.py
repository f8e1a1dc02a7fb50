"""What a screen needs to know of a text field, without the slow import of Textual's text widgets."""

from typing import ClassVar


class TextEntry:
    """A mixin for widgets that are typed in. While one has the focus, no action takes its keys."""

    # The keys that it needs besides characters.
    EDITING_KEYS: ClassVar[frozenset[str]] = frozenset(
        {"space", "left", "right", "home", "end", "backspace", "delete", "enter"}
    )
    # Shown on the hint line while it has the focus.
    hint = ""

    @property
    def selected_text(self) -> str:
        raise NotImplementedError

    def needs_key(self, key: str) -> bool:
        return len(key) == 1 or key in self.EDITING_KEYS
