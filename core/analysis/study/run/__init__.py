"""Running a study's sessions, on this machine or on a cluster."""
