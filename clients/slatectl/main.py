"""The entry point. The commands that run most often skip the argument parser, which costs more than they do."""

import os
import sys

from slatectl import Failure, note


def main() -> int:
    arguments = sys.argv[1:]
    try:
        if arguments in ([], ["status"]):
            from slatectl.console import show, terminal_parameters
            from slatectl.transport import Client

            return show(Client().ask("/v1/sessions", terminal_parameters()))
        if arguments[0] == "statusline" and not {"-h", "--help"} & {*arguments}:
            from slatectl.commands import statusline

            os._exit(statusline.main(arguments[1:]))  # it buffers nothing, and Python takes 3 ms to shut down
        if arguments == ["relay"]:
            from slatectl.commands.relay import relay

            return relay()
        if arguments == ["guard"]:
            from slatectl.commands.guard import guard

            return guard()
        if arguments[0] == "complete":
            from slatectl.commands.complete import complete

            return complete(arguments[1:])
        from slatectl.parser import run

        return run(arguments)
    except Failure as failure:
        note(str(failure))
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python complains again as it exits
        return 0
    except OSError as error:
        note(str(error if error.filename else error.strerror or error))
        return 2
    except KeyboardInterrupt:
        return 130
