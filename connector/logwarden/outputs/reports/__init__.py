"""Reports, made from incident documents."""
