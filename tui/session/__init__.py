"""The session screen and its keys. Its parts are in `widgets`, and its overlays in `views`."""
