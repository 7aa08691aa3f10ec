import platform

from tests.live.agents.opencode import OpenCode


class Kilo(OpenCode):
    # `@kilocode/cli` only launches this package, and installs without it where a mirror lacks that version.
    package = f"@kilocode/cli-linux-{'arm64' if platform.machine() == 'aarch64' else 'x64'}"
    program, name = f"{package}/bin/kilo", "kilo"
    refuse = ("Escape", "Enter")

    def configure(self):
        return super().configure() | {"KILO_TELEMETRY_LEVEL": "off"}
