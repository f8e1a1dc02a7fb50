"""A protocol's own view of a session: a module here, named for it, that offers `VIEW`, a `View` class."""

from importlib import import_module
from importlib.util import find_spec

from naysay.tui.session.feed import Feed
from naysay.tui.session.views.base import View
from naysay.tui.session.views.result import Result


def view_for(feed: Feed) -> View:
    """The protocol's view, or its report if it has none."""
    name = feed.state.protocol
    if feed.protocol and name.isidentifier() and find_spec(f"{__name__}.{name}"):
        view: View = import_module(f"{__name__}.{name}").VIEW(feed)
        return view
    return Result(feed)
