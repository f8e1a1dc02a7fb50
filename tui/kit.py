"""What a protocol, a plugin included, needs to write its own view. The rest of `naysay.tui` is private."""

from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.views.base import PageView, View
from naysay.tui.views.list_detail import ListDetailView

__all__ = ["Action", "Feed", "ListDetailView", "Page", "PageView", "Row", "View", "handles"]
