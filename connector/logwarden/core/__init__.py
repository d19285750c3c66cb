"""What every stage shares: records, settings, errors, time, decoding and redaction."""
