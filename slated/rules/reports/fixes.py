"""What the person can do about each kind of warning."""

from slated.base.warnings import WarningKind

FIXES: dict[WarningKind, str] = {
    "settings": "correct the setting; `slatectl config` names the files, and shows what is in force meanwhile",
    "flow_line": "use only overview, plan, edit, check, land, asked, published and decided",
    "skipped_lines": "none is needed for a few torn lines; if the count grows, update slated",
    "unknown_format": "update slated: the agent's format may have changed",
    "unreadable": "make the file readable, or move it away if it is damaged",
    "unlistable": (
        "see who owns the folder, and make it readable; on macOS, move it out of Documents, Desktop and Downloads, or "
        "add {python} under System Settings > Privacy & Security > Full Disk Access and run `slatectl service restart`"
    ),
    "unresponsive": "mount it again or unmount it; on macOS, answer the privacy dialog",
    "git_slow": "wait; if it stays so, run `git gc` there",
    "git_failed": "see what `git status` and `git fsck` say there",
    "port": "stop the program that has the port, or run `SLATED_PORT=N slatectl service install`",
    "watch_limit": "raise fs.inotify.max_user_watches and max_user_instances with sysctl",
    "no_file_events": "none is needed: answers stay fresh, and pushes come within half a second",
    "no_agents": "run an agent once, or set {folder_keys} in the settings",
    "fault": "please report it, with this output",
}
