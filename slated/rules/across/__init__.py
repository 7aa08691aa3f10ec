"""Rules that need several sessions. Each sees a defined population, never the rows that a request happens to want."""
