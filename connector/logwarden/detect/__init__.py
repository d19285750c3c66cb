"""Detectors: each turns events into findings."""
