"""The diagnosis, the settings, a command's classing and a session's whereabouts as wire types."""

import json
import shlex
from collections.abc import Iterable

from slated.agents.source import version_tuple
from slated.base.warnings import kind_of_warning
from slated.engine.diagnosis import Configuration, Diagnosis, Root, folder_keys
from slated.engine.snapshot import Snapshot
from slated.engine.whereabouts import Whereabouts
from slated.facts import TAKT
from slated.rules.reports.fixes import FIXES
from slated.text import shown, visible
from slated.views import wire
from slated.workspace.explain import ClassedCommand, ClassedLink


def diagnosis(found: Diagnosis) -> wire.Diagnosis:
    folders = [folder(root, found.sessions) for root in found.roots]
    return wire.Diagnosis(folders, found.watcher, visible(found.settings_file), [*map(_finding, found.problems)])


def folder(root: Root, sessions: Iterable[Snapshot] = ()) -> wire.Folder:
    source = root.source
    conversations = [one.story.conversation for one in sessions if one.source is source]
    logs = [log for conversation in conversations for log in conversation.logs]
    return wire.Folder(
        agent=source.agent,
        path=visible(source.root),
        variable=source.variable,
        exists=not root.is_missing,
        sessions=len(conversations),
        skipped_lines=sum(log.skipped for log in logs),
        versions=sorted({shown(log.version, 40) for log in logs if log.version}, key=version_tuple),
        liveness=visible(source.liveness_note()),
    )


def _finding(warning: str) -> wire.Finding:
    kind = kind_of_warning(warning)
    return wire.Finding(visible(warning), FIXES[kind].format(folder_keys=" or ".join(folder_keys())), kind)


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
    )
