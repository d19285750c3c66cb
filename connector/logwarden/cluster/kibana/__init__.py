"""Importing the dashboards and the detection rule into Kibana."""
