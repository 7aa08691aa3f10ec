"""`slatectl setup`: wire slated into the person's other programs."""

from argparse import ArgumentParser, Namespace

from slatectl.transport import Client

_TARGETS = ("claude", "skills", "tmux", "starship", "bash", "zsh", "fish", "flow")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", choices=_TARGETS, help="`flow` gives sessions with no skill the five-step bar")
    parser.add_argument(
        "--guard", action="store_true", help="with claude: the Stop hook that audits a claim to be done"
    )
    parser.add_argument("--undo", action="store_true", help="take it out again")
    parser.add_argument("--dry-run", action="store_true", help="show the change, and make none")


def run(options: Namespace, client: Client) -> int:
    from slatectl.commands.setup.changes import setup  # not for `--help` or completion: it loads the daemon's libraries

    return setup(options.target, guard=options.guard, undo=options.undo, dry_run=options.dry_run)
