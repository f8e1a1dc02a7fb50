"""A draft on trial: the docket, the audits and the verdict."""
