"""What git's merge would make of two sides, worked out in memory: libgit2's merges store blobs in the repository."""
