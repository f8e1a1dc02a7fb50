"""A session as people and programs read it: JSON, reports and exports."""
