"""Reading the user's documents and tables, however they were saved."""
