"""Command lines as the programs that they would run. Nothing here executes anything."""
