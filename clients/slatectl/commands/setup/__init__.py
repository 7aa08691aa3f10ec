"""`slatectl setup`: wire slated into the person's other programs."""

from argparse import ArgumentParser, Namespace

from slatectl.transport import Client

TARGETS = ("claude", "skills", "tmux", "starship", "bash", "zsh", "fish", "flow")
_WHAT_EACH_ADDS = (
    "`claude`, `tmux` and `starship` add a status line, and `tmux` two keys; `skills` adds slated's skills to your "
    "agents; a shell gets completion; `flow` gives sessions with no skill the five-step bar"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", choices=TARGETS, help=_WHAT_EACH_ADDS)
    parser.add_argument(
        "--guard", action="store_true", help="with claude: the Stop hook that audits a claim to be done"
    )
    parser.add_argument("--undo", action="store_true", help="take it out again")
    parser.add_argument("--dry-run", action="store_true", help="show the change, and make none")


def run(options: Namespace, client: Client) -> int:
    from slatectl.commands.setup.changes import setup  # not for `--help` or completion: it loads the daemon's libraries

    return setup(options.target, guard=options.guard, undo=options.undo, dry_run=options.dry_run)
