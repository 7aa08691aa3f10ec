"""The bodies of a project's tasks: package scripts, make and just recipes, mise tasks. Read, never run."""

import re
from collections.abc import Callable

from slated.agents.jsonl import loose, object_of
from slated.base.memo import Files

Tasks = dict[str, str]  # name to shell text; a task's dependencies become calls of its runner

_MAKE_RULE = re.compile(r"^([\w./ -]++)\s*+::?(?![=:])([^=;#]*)(?:;(.*)|#.*)?$")
_MAKE_VARIABLE = re.compile(r"^(\w+)\s*[:?]?=[ \t]*(.*)$", re.M)
_JUST_RULE = re.compile(r"^@?([\w-]++)[^:\n]*+:(?!=)([^#]*)()(?:#.*)?$")


def _scripts(data: bytes) -> Tasks:
    return {name: _lines(body) for name, body in object_of(loose(data).get("scripts")).items()}


def _lines(body: object) -> str:
    return body if isinstance(body, str) else "\n".join(map(str, body)) if isinstance(body, list) else ""


def _recipes(text: str, rule: re.Pattern[str], runner: str) -> Tasks:
    tasks: Tasks = {}
    names: list[str] = []
    for line in text.replace("\\\n", " ").split("\n"):
        if line[:1] in ("\t", " "):
            for name in names:
                tasks[name] += line.strip().lstrip("@-+") + "\n"
        elif header := rule.match(line[:1000]):
            names = header[1].split()
            calls = "".join(f"{runner} {needed}\n" for needed in re.findall(r"\w[\w./-]*", header[2]))
            for name in names:
                tasks[name] = tasks.get(name, "") + calls + (f"{header[3]}\n" if header[3] else "")
    return tasks


def _make(text: str) -> Tasks:
    variables = {"MAKE": "make", **dict(_MAKE_VARIABLE.findall(text))}

    def expanded(body: str) -> str:
        for _ in range(2):
            body = re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[1].lower())[:200], body[:8192])
        return body

    return {name: expanded(body) for name, body in _recipes(text, _MAKE_RULE, "make").items()}


def _just(text: str) -> Tasks:
    return _recipes(re.sub(r"\{\{[^}\n]*\}\}", "", text), _JUST_RULE, "just")


def _mise(text: str) -> Tasks:
    import tomllib  # only now, so the start does not pay for it

    try:
        table = object_of(tomllib.loads(text).get("tasks"))
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}
    tasks = {}
    for name, task in table.items():
        needed = _lines(object_of(task).get("depends")).split("\n")
        body = _lines(task.get("run") if isinstance(task, dict) else task)
        tasks[name] = "".join(f"mise run {other}\n" for other in needed if other) + body
    return tasks


_JSON_FILES = {"npm": "package.json", "composer": "composer.json"}
_TYPED_FILES: dict[str, tuple[tuple[str, ...], Callable[[str], Tasks]]] = {
    "make": (("GNUmakefile", "makefile", "Makefile"), _make),
    "just": (("justfile", "Justfile", ".justfile"), _just),
    "mise": (("mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml"), _mise),
}


def tasks_in(files: Files, family: str, folder: str) -> Tasks | None:
    """None where the folder has no file for this runner."""
    if family in _JSON_FILES:
        data = files.data(f"{folder}/{_JSON_FILES[family]}")
        return None if data is None else _scripts(data)
    if family not in _TYPED_FILES:
        return None
    names, read = _TYPED_FILES[family]
    texts = (files.text(f"{folder}/{name}") for name in names)
    text = next((text for text in texts if text is not None), None)
    return None if text is None else read(text)
