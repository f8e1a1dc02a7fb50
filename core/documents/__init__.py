"""The report model, and its terminal, Markdown, HTML and SVG forms."""
