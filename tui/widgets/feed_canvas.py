"""The base class of the small widgets that draw a session's state."""

from naysay.tui.feed import Feed
from naysay.tui.framework.canvas import Canvas


class FeedCanvas(Canvas):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self.feed = feed
