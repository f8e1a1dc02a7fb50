"""Finding a seat's key and address."""
