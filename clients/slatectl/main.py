"""The entry point. The commands that run most often skip the argument parser, which costs more than they do."""

import os
import sys

from slatectl.connection import Failure


def main() -> int:
    arguments = sys.argv[1:]
    try:
        if arguments in ([], ["status"]):
            from slatectl.ask import ask, show, terminal_parameters

            return show(ask("/v1/sessions", terminal_parameters()))
        if arguments[0] == "statusline" and not {"-h", "--help"} & {*arguments}:
            from slatectl import statusline

            os._exit(statusline.main(arguments[1:]))  # it buffers nothing, and Python takes 3 ms to shut down
        if arguments == ["relay"]:
            from slatectl.remote.relay import relay

            return relay()
        if arguments == ["guard"]:
            from slatectl.guard import guard

            return guard()
        if arguments[0] == "complete":
            from slatectl.completion import complete

            return complete(arguments[1:])
        from slatectl.commands import run

        return run(arguments)
    except Failure as failure:
        print(f"slatectl: {failure}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python complains again as it exits
        return 0
    except OSError as error:
        print(f"slatectl: {error if error.filename else error.strerror or error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
