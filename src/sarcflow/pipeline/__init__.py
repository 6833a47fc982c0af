"""What the workflow's rules and scripts call on. Nothing else in the library imports this."""
