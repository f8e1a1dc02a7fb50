"""Evidence from outside the models: arithmetic, quotations and sandboxed code."""
