"""Finding the view that `o` opens for a session's protocol."""

from pkgutil import resolve_name

from naysay.errors import UsageError
from naysay.tui.feed import Feed
from naysay.tui.views.base import View
from naysay.tui.views.result import ResultView

# The built-in protocols lie below the screen in the layers, so their views are listed here.
_BUILT_IN = {
    "claims": "naysay.tui.protocols.claims:GraphView",
    "octagon": "naysay.tui.protocols.octagon.matrix:MatrixView",
    "panel": "naysay.tui.protocols.panel:PanelView",
}


def view_for(feed: Feed) -> View:
    """Return the protocol's own view, or its report if it has none."""
    name = feed.state.protocol
    reference = feed.protocol and (feed.protocol.view or _BUILT_IN.get(name))
    if not reference:
        return ResultView(feed)
    try:
        view = resolve_name(reference)(feed)
    except Exception as error:
        # A plugin's mistake must not end a live session.
        raise UsageError(f"The {name} protocol's view, {reference}, failed to load: {error}") from error
    if not isinstance(view, View):
        raise UsageError(f"The {name} protocol's view, {reference}, is not a naysay.tui.kit.View.")
    return view
