"""Whether a session's work is on the default branch: a rule over what `evidence.Git` answers."""
