"""A run: its folder, its field, its schedule, and what its results come to."""
