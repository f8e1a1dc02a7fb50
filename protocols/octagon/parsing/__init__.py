"""What a reply says in the parts that it was asked for, read without a model."""
