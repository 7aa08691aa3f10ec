"""Pure functions from events, facts and the time to answers. No I/O."""
