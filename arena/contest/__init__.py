"""A contest that runs for weeks: its file, folder, entrants, uploads and ladder."""
