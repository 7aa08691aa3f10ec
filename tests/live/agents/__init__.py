"""A driver for each agent, in a file that bears its name in the catalogue."""
