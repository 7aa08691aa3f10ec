"""Cursor, by the transcripts that its editor and its command line both write."""
