"""What `slatectl worktrees` and `slatectl prune` share. Only `removal.py` writes."""
