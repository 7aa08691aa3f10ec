"""The entry point. The commands that run most often skip the argument parser, which costs more than they do."""

import os
import sys

from slatectl import Failure, discard_output, note
from slated import restart_in_utf8

_STREAMS = {"events", "watch", "notify", "relay"}  # they run until their reader leaves
_CUT_SHORT = 141  # as a shell reports SIGPIPE


def main() -> int:
    restart_in_utf8()
    arguments = sys.argv[1:]
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as by `>&-`
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    try:
        try:
            return _run(arguments)
        finally:
            _flush()
    except Failure as failure:
        note(str(failure))
        return 2
    except BrokenPipeError:
        discard_output(1)
        return 0 if _STREAMS & {*arguments} else _CUT_SHORT
    except OSError as error:
        note(str(error if error.filename else error.strerror or error))
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        import gc

        gc.freeze()  # or Python takes 3 ms to look for garbage as it exits


def _flush() -> None:
    """Write what is buffered. A reader that has gone does not change the command's answer."""
    try:
        sys.stdout.flush()
    except OSError as error:
        discard_output(1)
        if not isinstance(error, BrokenPipeError):
            raise


def _run(arguments: list[str]) -> int:
    if arguments in ([], ["status"]):
        from slatectl.console import show, terminal_parameters
        from slatectl.transport import Client

        return show(Client().ask("/v1/sessions", terminal_parameters()))
    if arguments[0] == "statusline" and not {"-h", "--help"} & {*arguments}:
        from slatectl import statusline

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
