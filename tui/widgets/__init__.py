"""The widgets of the session screen. They redraw while seats stream, so none may cause a layout."""
