"""One module or package a command, with `add_arguments(parser)` and `run(options, client)`.

`slatectl.parser` lists them, and imports only the one that is asked for. `complete`, `guard` and `relay` are run by
programs and take no options, so `slatectl.main` calls them itself.
"""
