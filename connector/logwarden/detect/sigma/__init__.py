"""Sigma rules: pySigma parses them, this package runs them."""
