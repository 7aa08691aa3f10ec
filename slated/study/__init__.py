"""Study workspaces: `topics/<slug>/`. It runs in the client, and the daemon imports none of it."""
