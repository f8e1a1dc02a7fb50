"""The overlays that show one side of a session, such as its ledger or its gauge."""
