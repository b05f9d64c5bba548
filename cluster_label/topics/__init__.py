"""The topics of a file of answers or comments."""
