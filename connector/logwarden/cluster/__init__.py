"""The one client for Elasticsearch and OpenSearch, and the indices it writes."""
