"""Plumbing that every layer shares: arrays, threads, child processes, checkpoints and Dask."""
