"""A study's tasks: reading, generating and grading them."""
