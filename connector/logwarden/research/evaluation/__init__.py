"""Comparing models on labelled examples."""
