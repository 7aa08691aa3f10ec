"""What one session changed: file by file, and told apart from the changes of others."""
