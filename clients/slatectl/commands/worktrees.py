"""`slatectl worktrees`: a repository's linked worktrees, with their sessions and their state."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from slatectl.arguments import add_json
from slatectl.progress import progress
from slatectl.transport import Client
from slatectl.worktrees.report import as_json, print_json, print_listing
from slatectl.worktrees.survey import Survey
from slated.text import visible


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="a folder of the repository (default: this one)")
    parser.add_argument("--all", action="store_true", help="name old sessions too, which reads every transcript")
    add_json(parser)


def run(options: Namespace, client: Client) -> int:
    with ExitStack() as cleanup, progress(client, wanted=options.all):
        survey = Survey(options.folder, client, cleanup)
        findings = sorted(survey.look(all_sessions=options.all), key=lambda found: -(found.last_active or 0))
    if options.json:
        print_json(survey, [*map(as_json, findings)])
    elif findings:
        print_listing(survey, findings)
    else:
        print(f"{visible(survey.main.path)} has no linked worktrees.")
    return 0
