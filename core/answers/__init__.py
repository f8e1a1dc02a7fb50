"""Finding the final answer, number or code in a reply."""
