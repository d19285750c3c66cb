"""The pipeline, and the jobs that run it: scans, backfills and the daemon."""
