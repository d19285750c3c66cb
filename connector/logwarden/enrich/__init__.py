"""What is added to an event before detection: its template, and the roles of its addresses."""
