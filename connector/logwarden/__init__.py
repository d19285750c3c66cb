"""Explained alerts and incidents from the logs you already keep in Elasticsearch."""
