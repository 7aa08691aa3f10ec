"""`--host`: ask another machine's slated through the person's own ssh. Only its answers travel."""
