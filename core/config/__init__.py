"""Settings and seats: their models, and the files that give them."""
