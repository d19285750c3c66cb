"""From a raw line or document to an ECS view, a shape and a template."""
