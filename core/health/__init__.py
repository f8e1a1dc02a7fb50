"""The challenge gate, the CCH gauge and the escalation rules."""
