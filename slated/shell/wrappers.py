"""Programs that only run another one: `timeout`, `uv run`, `npx`, `bash -lc`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from slated.shell.words import option, options, program, skip_options

SHELLS = {"sh", "bash", "zsh", "dash", "ksh"}
PACKAGE_MANAGERS = {"npm", "pnpm", "yarn", "bun"}
PACKAGE_PICKERS = ("--filter", "-F", "--workspace")
PACKAGE_OPTIONS = (*PACKAGE_PICKERS, "--prefix", "-C", "--dir", "--cwd")
FOLDER_OPTIONS = ("--directory", "--prefix", "--cwd", "--dir", "-C", "--cd")
ENVIRONMENT_OPTIONS = ("-e", "--environment", "--manifest-path")  # pixi's

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_PROJECT_TASK = re.compile(r"(?:tests?|lint|checks?|type-?check|ci|format|fmt)(?:[-_:][\w:-]+)?")  # no program's name
_JOINED_WORDS = re.compile(r"[a-z\d]++[-_:][\w:-]+")
_INSTALLED_PROGRAM = re.compile(r"node_modules/(?:\.bin|[\w.-]{1,80}(?:/bin)?)/([\w-]{1,80})(?:\.[cm]?js)?$")
_UV = "--with --with-requirements --with-editable --python -p --project --directory --extra --group --package --from"
_CONTAINER = "-e --env --env-file -w --workdir -u --user -v --volume -p --name --network --platform --entrypoint"


class _Wrapper(Struct, frozen=True):
    valued: frozenset[str]  # options that take a value
    operands: int  # words between its options and the command


def _wrappers(names: str, valued: str = "", operands: int = 0) -> dict[tuple[str, ...], _Wrapper]:
    return {tuple(name.split()): _Wrapper(frozenset(valued.split()), operands) for name in names.split(",")}


_WRAPPERS = {
    **_wrappers("time,nohup,exec,command,builtin,setsid,caffeinate,unbuffer,chronic,cross-env,stdbuf,xcrun,valgrind"),
    **_wrappers("env", "-u -C --unset"),
    **_wrappers("sudo,doas", "-u -g"),
    **_wrappers("wsl", "-d -u --distribution --user --cd --shell-type"),
    **_wrappers("nice,ionice", "-n -c"),
    **_wrappers("timeout,gtimeout", "-k -s --kill-after --signal", operands=1),
    **_wrappers("flock,direnv exec,taskset", "-w", operands=1),
    **_wrappers("xvfb-run", "-s -n --server-args"),
    **_wrappers("xargs", "-n -P -I -L -d"),
    **_wrappers("dotenv,dotenvx run,op run,doppler run", "-e -f -c"),
    **_wrappers("uv run,uvx,uv tool run", _UV + " --env-file"),
    **_wrappers("poetry run,pipenv run,pdm run,rye run,pipx run,coverage run", "--spec --source --rcfile"),
    **_wrappers("pixi run", " ".join(ENVIRONMENT_OPTIONS)),
    **_wrappers("conda run,mamba run,micromamba run", "-n -p --name"),
    **_wrappers("npx,bunx,pnpx,bun x,npm exec,pnpm exec,pnpm dlx,yarn exec,yarn dlx", "-p --package"),
    **_wrappers("c8,nyc", "-r --reporter --lines --branches --functions --statements --include --exclude -x -n -o"),
    **_wrappers("bundle exec,composer exec,rbenv exec,pyenv exec,asdf exec,go tool,devbox run,corepack"),
    **_wrappers("rustup run,nvm exec,n exec", operands=1),
    **_wrappers("fnm exec,volta run,nodenv exec", "--using --node --npm --pnpm --yarn"),
    **_wrappers("rtk,rtk proxy,rtk err,rtk test,rtk summary"),
    **_wrappers("docker exec,docker run,podman exec,podman run", _CONTAINER, operands=1),
    **_wrappers("docker compose exec,docker compose run,docker-compose exec,docker-compose run", _CONTAINER, 1),
}
# These load secrets, and take options of their own up to `--`.
_LOAD_SECRETS = {"doppler", "op", "infisical", "dotenvx", "aws-vault", "chamber", "teller", "bws"}
_WRAPPER_NAMES = {name[0] for name in _WRAPPERS}


@dataclass(slots=True)
class Bare:
    words: list[str]
    folder: str | None = ""
    timed: bool = False
    interrupts: bool = False
    may_hide_status: bool = False
    packages: tuple[str, ...] = ()


@dataclass(slots=True)
class InlineShell:
    text: str
    errexit: bool
    pipefail: bool


def unwrap(words: list[str]) -> Bare:
    bare = Bare(words)
    for _ in range(12):
        while bare.words and _ASSIGNMENT.match(bare.words[0]):
            bare.words = bare.words[1:]
        if len(bare.words) < 2 or (inner := _peel(bare)) is None:
            break
        bare.words = inner
    return bare


def _peel(bare: Bare) -> list[str] | None:
    name, rest = program(bare.words[0]), bare.words[1:]
    if name == "python":
        index = skip_options(rest, ("-W", "-X"))
        return rest[rest.index("-m") + 1 :] if "-m" in rest[:index] else None
    if name in ("mise", "nix") and rest[0] in ("exec", "x", "develop", "shell"):
        starts = [n for n, word in enumerate(rest) if word in ("--", "-c", "--command")]
        return rest[starts[0] + 1 :] if starts else None
    if name in _LOAD_SECRETS and "--" in rest:
        return rest[rest.index("--") + 1 :] or None
    if name == "go" and rest[0] == "run" and len(rest) > 1 and "@" in rest[1]:
        return rest[1:]
    if name == "go" and rest[0] == "fmt":
        return ["gofmt", "-w", *rest[1:]]
    if name == "php" and "/bin/" in rest[0]:
        return rest
    if name == "node" and (installed := _INSTALLED_PROGRAM.search(rest[0])):
        return [installed[1], *rest[1:]]
    if name in ("pdm", "pipenv", "rye", "pixi") and _names_a_task(name, rest[1:]):
        return None
    if name not in _WRAPPER_NAMES or (name == "command" and rest[0] in ("-v", "-V")):
        return None
    bare.may_hide_status |= name == "rtk" and rest[0] in ("lint", "test", "err", "summary")  # some releases exit with 0
    if name == "rtk" and rest[0] == "lint":
        return rest[1:] if rest[1:] and not rest[1].startswith("-") else ["eslint", *rest[1:]]
    folder, packages = None, list[str]()
    if name in PACKAGE_MANAGERS or name == "uv":  # these take options before the verb
        index = skip_options(rest, (*PACKAGE_OPTIONS, "--directory", "--project"))
        folder, packages = option(rest[:index], FOLDER_OPTIONS), options(rest[:index], PACKAGE_PICKERS)
        rest = rest[index:]
        if name in ("pnpm", "yarn") and rest[:1] == ["node"]:
            rest = ["exec", *rest]
    elif name == "docker" and rest[0] == "compose":
        rest = ["compose", *rest[1 + skip_options(rest[1:], ("-f", "-p", "--profile")) :]]
    for verbs in (2, 1, 0):
        if len(rest) >= verbs and (wrapper := _WRAPPERS.get((name, *rest[:verbs]))):
            rest = rest[verbs:]
            index = skip_options(rest, wrapper.valued)
            in_container = name.startswith(("docker", "podman"))
            bare.folder = None if in_container else folder or option(rest[:index], FOLDER_OPTIONS) or bare.folder
            bare.packages += tuple(packages)
            bare.timed |= name.endswith("timeout")
            bare.interrupts |= name.endswith("timeout") and any(word.endswith("INT") for word in rest[:index])
            return rest[index + wrapper.operands :] or None
    return None


def _names_a_task(manager: str, arguments: list[str]) -> bool:
    """After `run`, these take a task or a program. With pixi, a lone word or one like `py310-test` is mostly a task."""
    first, *rest = arguments[skip_options(arguments, ENVIRONMENT_OPTIONS) :] or [""]
    is_pixis = manager == "pixi" and (not rest or _JOINED_WORDS.fullmatch(first))
    return bool(is_pixis or _PROJECT_TASK.fullmatch(first))


def inline_shell(words: Sequence[str], stdin: str | None) -> InlineShell | None:
    """The script of `bash -c '…'` or `bash <<EOF`."""
    name = program(words[0])
    if name in ("pwsh", "powershell") and (text := option(words, ("-Command", "-c"))):
        return InlineShell(text, errexit=False, pipefail=False)
    if name not in SHELLS:
        return None
    index = 1 + skip_options(words[1:], ("-o", "-eo", "-euo"))
    flags = "".join(word[1:] for word in words[1:index] if re.fullmatch(r"-[a-zA-Z]+", word))
    text = words[index] if "c" in flags and index < len(words) else stdin if index >= len(words) else None
    return None if text is None else InlineShell(text, "e" in flags, "pipefail" in words[:index])
