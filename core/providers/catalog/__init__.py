"""The known providers, their models and their prices."""
