"""The diagnosis, the settings, a command's classing and a session's whereabouts as wire types."""

import json
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from slated.agents.source import version_tuple
from slated.base.installation import REPLACED
from slated.base.warnings import kind_of_warning
from slated.engine.diagnosis import Configuration, Diagnosis, Root, folder_keys, interpreter
from slated.engine.snapshot import Snapshot
from slated.engine.whereabouts import Whereabouts
from slated.facts import TAKT
from slated.log import Conversation
from slated.rules.reports.fixes import FIXES
from slated.text import shown, visible
from slated.views import wire
from slated.workspace.explain import ClassedCommand, ClassedLink


class Tally(Struct, frozen=True, gc=False):
    """How well one session's records were understood."""

    skipped: int
    versions: tuple[str, ...]
    unknown_kinds: tuple[str, ...]


def tally_of(conversation: Conversation) -> Tally:
    logs = conversation.logs
    versions = {shown(log.version, 40) for log in logs if log.version}
    unknown = (shown(kind, 60) for log in logs for kind in log.unknown_kinds)
    return Tally(sum(log.skipped for log in logs), tuple(versions), tuple(unknown))


def diagnosis(found: Diagnosis, tallies: Mapping[tuple[str, str], Sequence[Tally]]) -> wire.Diagnosis:
    """`tallies` go by the agent and its folder."""
    folders = [folder(root, tallies.get((root.kind.name, root.path), ())) for root in found.roots]
    return wire.Diagnosis(folders, found.watcher, visible(found.settings_file), [*map(_finding, found.problems)])


def folder(root: Root, tallies: Sequence[Tally] = ()) -> wire.Folder:
    source = root.source
    return wire.Folder(
        agent=root.kind.name,
        path=visible(root.path),
        variable=root.kind.variable,
        exists=not root.is_missing,
        sessions=len(tallies),
        skipped_lines=sum(one.skipped for one in tallies),
        versions=sorted({version for one in tallies for version in one.versions}, key=version_tuple),
        liveness=visible(source.liveness_note()) if source else "it has not run here",
        unknown_records=dict(Counter(kind for one in tallies for kind in one.unknown_kinds).most_common(20)),
    )


def _finding(warning: str) -> wire.Finding:
    kind = kind_of_warning(warning)
    fix = FIXES[kind].format(folder_keys=f"{next(iter(folder_keys()))} or its like", python=visible(interpreter()))
    return wire.Finding(visible(warning), "run `slatectl service restart`" if warning == REPLACED else fix, kind)


def configuration(found: Configuration) -> wire.Configuration:
    settings = found.settings
    values: dict[str, list[str | float] | str | None] = {
        key: [*map(visible, folders)] for key, folders in found.folders.items()
    }
    values["checks"], values["publish_tools"] = [*map(shown, settings.checks)], [*map(shown, settings.publish_tools)]
    values["default_flow"] = " ".join(settings.default_flow) or None
    values["default_branch"] = settings.default_branch and shown(settings.default_branch)
    values["repository_dirs"] = [*map(visible, settings.repository_dirs)]
    values["agent_daemons"] = "ask" if settings.asks_agent_daemons else "ignore"
    values["ci"] = settings.ci or "required"
    values |= {f"takt.{phase}": list(limits) for phase, limits in (TAKT | settings.takt).items()}
    return wire.Configuration([*map(visible, found.files)], values, [*map(visible, found.problems)])


def explanation(found: ClassedCommand) -> wire.Explanation:
    return wire.Explanation(
        check=any(link.check for link in found.links),
        waiting_on=found.waiting_on,
        links=[*map(_link, found.links)],
        settings=shown(found.settings_file),
        suggestion=json.dumps(shown(shlex.join(found.prefix))),
        warnings=[*map(shown, found.problems)],
    )


def _link(link: ClassedLink) -> wire.ExplainedLink:
    command = shown(shlex.join(link.words).replace("\x01", "$?").replace("\x02", ""))
    return wire.ExplainedLink(command, link.check.kind if link.check else None, [*map(shown, link.notes)])


def whereabouts(snapshot: Snapshot, found: Whereabouts) -> wire.Whereabouts:
    return wire.Whereabouts(
        id=snapshot.id,
        live=snapshot.story.situation.live,
        processes=found.lineages,
        terminal=found.terminal,
        folder=found.folder and found.folder.encode(errors="replace").decode(),
        resume=snapshot.source.resume_command(snapshot.id),
        environment=snapshot.source.environment(),
        attach=snapshot.source.attach_command(snapshot.id),
    )
