"""Indices, files, reports and notifications. They render, and decide nothing."""
