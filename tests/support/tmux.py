"""A tmux server of the test's own."""

import subprocess

from tests.support.product import until


class Tmux:
    def __init__(self, product, name, *command, columns=100, lines=30, config="/dev/null", cwd=None):
        self.socket, self._env = str(product.home / "run" / name), {**product.env, "SHELL": "/bin/sh"}
        size = ("-x", str(columns), "-y", str(lines))
        self("-f", str(config), "new-session", "-d", "-c", str(cwd or product.home), *size, *command)

    def __call__(self, *arguments):
        command = ["tmux", "-u", "-S", self.socket, *arguments]
        return subprocess.run(command, env=self._env, capture_output=True, text=True).stdout.rstrip()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self("kill-server")

    def screen(self, *options):
        return self("capture-pane", "-p", *options)

    def press(self, *keys):
        self("send-keys", *keys)

    def expect(self, text, gone=False):
        try:
            until(lambda: (text in self.screen()) != gone)
        except AssertionError:
            raise AssertionError(f"{text!r} is {'still' if gone else 'not'} on:\n{self.screen()}") from None
