"""What a command line does, and what its output says. No I/O."""
