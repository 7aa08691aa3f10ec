"""What clients get: the wire types, and the rules' answers put into them."""
