"""Statistics, reports and studies over recorded sessions."""
