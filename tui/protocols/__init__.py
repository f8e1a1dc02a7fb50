"""The built-in protocols' own views, and how any protocol's view is found."""
