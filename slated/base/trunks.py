"""What default branches are usually called."""

USUAL_TRUNKS = ("main", "master", "trunk", "develop")  # the likeliest first
