"""The LLM judge: a second opinion on each new kind of event."""
