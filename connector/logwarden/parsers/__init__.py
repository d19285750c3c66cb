"""From raw records to ECS events. Each product has one module, which defines `PARSER`."""
