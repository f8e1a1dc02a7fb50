"""A study's figures, and the report that shows them."""
