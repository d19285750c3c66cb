"""Telling people and programs about incidents."""
