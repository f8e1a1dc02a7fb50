"""A study's file, and the plan that is made from it."""
