"""Reviewing a draft: listing its claims (the docket), auditing them, and reporting a verdict."""
