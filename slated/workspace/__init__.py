"""Facts from the project on disk: checkout, checks, skills, briefs and git."""
