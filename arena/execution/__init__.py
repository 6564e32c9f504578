"""Runs tasks that need bots, on this machine's cores or on a Dask cluster."""
