"""Split a command line into links: simple commands, each with its folder and its claim on the exit code."""

import re
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from slated.shell import syntax
from slated.shell.expansion import Expansion
from slated.shell.syntax import MAX_DEPTH, Stage, Statement, text_of
from slated.shell.words import folder_after
from slated.shell.wrappers import inline_shell, unwrap

MAX_LINKS = 400
MAX_LENGTH = 100_000  # characters, not counting here-documents

_STATUS = re.compile("\x01(\\d{1,6})\x02")  # stands for `$?` until an `echo` or `exit` uses it
_LEAVES_WITH_ERROR = re.compile(r"(?:^|[;\n{][ \t]*+)exit(?: +(?:[1-9]\d*|\$\?))?[\s;}]*$")
_COUNTED = re.compile(r"\{1\.\.(\d{1,6})\}|\$\(seq (?:1 )?(\d{1,6})\)")
_UNKNOWN_TEXT = re.compile(r"\$\{?\w+\}?")
_BLOCKS = {"if_statement", "elif_clause", "else_clause", "case_statement", "case_item", "negated_command"}
_LOOPS = {"while_statement", "for_statement", "c_style_for_statement"}

Looped = tuple[str, tuple[str, ...]]  # the variable of a `for`, and its words


class Link(Struct, gc=False):
    words: tuple[str, ...]  # without wrappers such as `timeout` or `uv run`
    folder: str | None = ""  # from where the command line started; None: not known, or in a container
    owns_exit: bool = False  # exit 0 proves that it succeeded, and another code may be its own
    chain: int = 0  # links of one `&&` list share this
    gates: bool = False  # its failure skips the rest of its chain
    conditional: bool = False  # may not have run, whatever the exit code
    in_loop: bool = False
    repeats: int | None = 1  # how often its loops run it, where the command says
    loops_over: tuple[Looped, ...] = ()
    detached: bool = False
    timed: bool = False  # a time limit may have cut it short
    interrupts: bool = False  # with a signal on which runners stop and print their summary
    piped: bool = False  # its input is the link before it
    filters: tuple[tuple[str, ...], ...] = ()  # what its output is piped through
    stdout: str | None = None  # the file that its output goes to
    appends: bool = False
    hides_errors: bool = False
    logs_errors: bool = False  # they go to the same file as its output
    stdin: str | None = None  # a here-document
    packages: tuple[str, ...] = ()  # those of a workspace that a wrapper runs it in


class Echo(Struct, frozen=True, gc=False):
    """A line that the command prints about some of its links: their exit code, or a word on how they went."""

    pattern: str
    links: tuple[int, ...]
    on_failure: bool = False
    labels_code: bool = False  # words come before the code


class _Shell(Struct):
    """What a subshell copies."""

    folder: str | None = ""
    pushed: tuple[str | None, ...] = ()
    pipefail: bool = False
    errexit: bool = False
    exit_counts: bool = True  # leaving this shell decides the command line's exit code


class _Context(Struct):
    """What a link inherits from the constructs around it."""

    owns: bool = True
    gates: bool = True
    conditional: bool = False
    in_loop: bool = False
    repeats: int | None = 1
    loops_over: tuple[Looped, ...] = ()
    detached: bool = False
    timed: bool = False
    depth: int = 0


def split_links(text: str) -> tuple[list[Link], list[Echo]]:
    walker = _Walker()
    walker.script(text, _Shell(), _Context())
    return walker.links, walker.echoes


@dataclass
class _Walker:
    links: list[Link] = field(default_factory=list)
    echoes: list[Echo] = field(default_factory=list)
    expansion: Expansion = field(default_factory=Expansion)
    statuses: list[tuple[int, ...]] = field(default_factory=list)
    chains: int = 0
    may_have_left: bool = False

    def script(self, text: str, shell: _Shell, context: _Context) -> None:
        text = syntax.cut_heredocs(text, self.expansion.heredocs)
        if len(text) <= MAX_LENGTH:
            self.sequence(syntax.parse_tree(text).children, shell, context)

    def sequence(self, nodes: list[Node], shell: _Shell, context: _Context) -> None:
        if context.depth > MAX_DEPTH:
            return
        found = syntax.statements(nodes)
        for statement in found:
            last = statement is found[-1]
            fatal = shell.errexit and len(statement.pipelines) == 1
            if self._ends_in_exit(statement):
                statement.pipelines.pop()
                fatal = True
            owns = (context.owns and last) or (fatal and shell.exit_counts and not context.conditional)
            detached = context.detached or statement.detached
            here = replace(context, owns=owns and not detached, detached=detached, depth=context.depth + 1)
            here.gates = not detached
            self.statement(statement, shell, here)

    @staticmethod
    def _ends_in_exit(statement: Statement) -> bool:
        """`… || exit 1`"""
        last = statement.pipelines[-1]
        return last.operator == "||" and bool(_LEAVES_WITH_ERROR.search(text_of(last.stages[0].node)[-200:]))

    def statement(self, statement: Statement, shell: _Shell, context: _Context) -> None:
        chain = self.chains = self.chains + 1
        pipelines = statement.pipelines
        last_or = max((n for n, pipeline in enumerate(pipelines) if pipeline.operator == "||"), default=-1)
        proven: list[int] = []  # the links that have succeeded if the list has got this far
        tried: list[int] = []  # those of which one has failed if it has got to a fallback
        for number, pipeline in enumerate(pipelines):
            fallback = pipeline.operator == "||"
            if fallback:
                chain = self.chains = self.chains + 1
                tried, proven = proven, []
            start = len(self.links)
            here = replace(context, owns=context.owns and number > last_or, conditional=context.conditional or fallback)
            deciding, first = self.pipeline(pipeline.stages, shell, here)
            for link in self.links[start:]:
                link.chain = chain
            if proven and len(self.links) == start + 1:
                self._note_marker(self.links[start], proven)
            elif fallback and tried and len(self.links) > start:
                self._note_fallback(self.links[start], tried)
            if not fallback:
                proven += deciding
            self._set_status("?", proven if last_or < 0 else [])
            self._set_status("PIPESTATUS[0]", first)

    def pipeline(self, stages: list[Stage], shell: _Shell, context: _Context) -> tuple[list[int], list[int]]:
        """Gives the links whose status is the pipeline's, and those whose status is its first stage's."""
        spans, deciding = [], []
        for stage in stages:
            decides = stage is stages[-1] or shell.pipefail
            start = len(self.links)
            owns = context.owns and decides
            own_shell = shell if len(stages) == 1 else replace(shell, exit_counts=owns)
            mine = self.stage(stage, own_shell, replace(context, owns=owns, gates=context.gates and decides))
            spans.append((start, len(self.links), mine))
            if decides:
                deciding += mine
        for number, (start, end, mine) in enumerate(spans):
            filters = tuple(link.words for link in self.links[end:])
            for link in self.links[start:end]:
                link.filters += filters
            if number and mine:
                self.links[mine[0]].piped = True
        return deciding, spans[0][2]

    def stage(self, stage: Stage, shell: _Shell, context: _Context) -> list[int]:
        """Add the links of one command or block. Gives those that have succeeded if it has."""
        node, start = stage.node, len(self.links)
        if start >= MAX_LINKS:
            self.may_have_left = True
            return []
        if node.type == "command" and node.children[-1].type == "subshell" and text_of(node.children[0]) == "time":
            node = node.children[-1]
        if node.type == "command":
            return self.command(stage, shell, context)
        unowned = replace(context, owns=False)
        if node.type == "subshell":
            self.sequence(node.children, replace(shell, exit_counts=context.owns), context)
        elif node.type in ("compound_statement", "do_group"):
            self.sequence(node.children, shell, context)
        elif node.type in _LOOPS:
            self.sequence(node.children, shell, self.in_loop(node, unowned))
        elif node.type in _BLOCKS:
            self.sequence(node.children, shell, replace(unowned, conditional=True))
        elif node.type == "variable_assignment":
            self.assign(node, shell, context)
        elif node.type in ("declaration_command", "variable_assignments"):
            for child in node.named_children:
                self.assign(child, shell, unowned)
        elif node.type == "test_command":
            self.add(Link(("test",)), shell, context)
            return [start]
        block = Link(())
        self.redirect(block, stage.redirects)
        for link in self.links[start:]:
            link.hides_errors |= block.hides_errors
            if link.stdout is None and not link.filters and block.stdout is not None:
                link.stdout, link.appends = block.stdout, True
        if node.type in ("subshell", "compound_statement"):
            return self._last_status(start, context)
        return []

    def in_loop(self, loop: Node, context: _Context) -> _Context:
        inner = replace(context, in_loop=True, repeats=self.turns(loop, context))
        if variable := loop.child_by_field_name("variable"):
            words = tuple(self.expansion.words(loop.children_by_field_name("value")[:MAX_LINKS]))
            inner.loops_over += ((text_of(variable), words),)
        return inner

    def turns(self, loop: Node, context: _Context) -> int | None:
        """How often the body of a `for` over plain words, `{1..5}` or `$(seq 5)` runs."""
        values = [text_of(value) for value in loop.children_by_field_name("value")]
        if not values or context.repeats is None:
            return None
        if counted := _COUNTED.fullmatch(" ".join(values)):
            return context.repeats * int(counted[1] or counted[2])
        return None if any(set(value) & set("$`*?{[") for value in values) else context.repeats * len(values)

    def _last_status(self, start: int, context: _Context) -> list[int]:
        """After a group: only the links of its last statement speak for it."""
        status = _STATUS.fullmatch(self.expansion.variables.get("?", ""))
        mine = [index for index in self.statuses[int(status[1])] if index >= start] if status else []
        for index in range(start, len(self.links)):
            self.links[index].gates = context.gates and index in mine
        return mine

    def command(self, stage: Stage, shell: _Shell, context: _Context) -> list[int]:
        link, arguments, redirects = Link(()), [], list(stage.redirects)
        for child in stage.node.named_children:
            if child.type.endswith("_redirect"):
                redirects.insert(0, child)
            elif child.type not in ("variable_assignment", "comment"):
                arguments.append(child)
        bare = unwrap(self.expansion.words(arguments) + self.redirect(link, redirects))
        if not bare.words:
            return []
        link.words, link.timed, link.interrupts = tuple(bare.words), bare.timed, bare.interrupts
        link.packages = bare.packages
        folder = folder_after(shell.folder, bare.folder)
        start = len(self.links)
        if inline := inline_shell(bare.words, link.stdin):
            inner = _Shell(folder, (), inline.pipefail, inline.errexit, exit_counts=context.owns)
            self.script(inline.text, inner, replace(context, timed=context.timed or bare.timed))
            for nested in self.links[start:]:
                nested.stdout = nested.stdout or link.stdout
            return self._last_status(start, context)
        self.add(link, shell, replace(context, owns=False, gates=False) if bare.may_hide_status else context)
        link.folder = folder
        self.builtin(link, shell)
        return [] if bare.may_hide_status else [start]

    def add(self, link: Link, shell: _Shell, context: _Context) -> None:
        link.folder, link.gates = shell.folder, context.gates
        link.owns_exit = context.owns and not self.may_have_left
        link.conditional, link.in_loop, link.detached = context.conditional, context.in_loop, context.detached
        link.timed |= context.timed
        link.repeats, link.loops_over = context.repeats, context.loops_over
        self.links.append(link)

    def builtin(self, link: Link, shell: _Shell) -> None:
        """Follow what changes the shell itself."""
        name, arguments = link.words[0], link.words[1:]
        if name in ("cd", "pushd"):
            if name == "pushd":
                shell.pushed += (shell.folder,)
            target = arguments[-1] if arguments else "~"
            if "--show-toplevel" not in target:
                shell.folder = folder_after(shell.folder, None if target == "-" else target)
        elif name == "popd" and shell.pushed:
            shell.folder, shell.pushed = shell.pushed[-1], shell.pushed[:-1]
        elif name == "set" and arguments:
            if "pipefail" in arguments:
                shell.pipefail = arguments[arguments.index("pipefail") - 1].startswith("-")
            for flags in arguments:
                if re.fullmatch(r"[-+][a-z]*e[a-z]*", flags):
                    shell.errexit = flags[0] == "-"
        elif name == "exit":
            if link.owns_exit and arguments and (status := _STATUS.fullmatch(arguments[0])):
                for index in self._status(status):
                    self.links[index].owns_exit = True
            self.may_have_left |= arguments in ((), ("0",))
        elif name == "echo" and link.stdout is None and not link.in_loop:
            self._note_status(" ".join(arguments))

    def assign(self, node: Node, shell: _Shell, context: _Context) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name is None or value is None:
            return
        self.expansion.variables[text_of(name)] = self.expansion.word(value)[:4096]
        if value.type == "string" and value.named_child_count == 1:
            value = value.named_children[0]
        if value.type == "command_substitution":
            self.sequence(value.children, replace(shell, exit_counts=context.owns), context)

    def redirect(self, link: Link, redirects: list[Node]) -> list[str]:
        """Apply redirects. Gives the words that the grammar took for theirs, as in `git push 2>&1 origin`."""
        strays: list[str] = []
        for node in redirects:
            if node.type != "file_redirect":
                link.stdin = " ".join(map(self.expansion.word, node.named_children))
                continue
            targets = self.expansion.words(node.children_by_field_name("destination")) or [""]
            strays += targets[1:]
            if (body := syntax.heredoc_in(targets[0], self.expansion.heredocs)) is not None:
                link.stdin = body
            operator = next((child.type for child in node.children if not child.is_named), "")
            descriptor = node.child_by_field_name("descriptor")
            if descriptor is not None and text_of(descriptor) != "1":
                link.hides_errors |= operator != ">&" or link.stdout is not None
                link.logs_errors = operator == ">&" and link.stdout is not None
            elif operator in (">", ">>", ">|", "&>", "&>>"):
                link.stdout, link.appends = targets[0], operator.endswith(">>")
                link.hides_errors |= operator.startswith("&")
                link.logs_errors = operator.startswith("&")
        return strays

    def _set_status(self, name: str, links: list[int]) -> None:
        self.expansion.variables[name] = f"\x01{len(self.statuses)}\x02"
        self.statuses.append(tuple(links))

    def _status(self, match: re.Match[str]) -> tuple[int, ...]:
        return self.statuses[int(match[1])] if int(match[1]) < len(self.statuses) else ()

    def _note_status(self, text: str) -> None:
        """`echo "exit=$?"`"""
        if (match := _STATUS.search(text)) and "\x01" not in text[match.end() :] and (links := self._status(match)):
            before, after = re.escape(text[: match.start()].lstrip()), re.escape(text[match.end() :].rstrip())
            self.echoes.append(Echo(rf"^{before}(\d{{1,3}}){after}$", links, labels_code=bool(before)))

    def _note_marker(self, link: Link, proven: list[int]) -> None:
        """`… && echo OK`"""
        text = " ".join(link.words[1:]).strip()
        plain = link.stdout is None and not link.in_loop and re.search(r"[A-Za-z]", text)
        if link.words[0] == "echo" and plain:
            self.echoes.append(Echo(f"^{re.escape(text)}$", tuple(proven)))

    def _note_fallback(self, link: Link, tried: list[int]) -> None:
        """`… || echo failed`"""
        plain = link.words[0] == "echo" and link.stdout is None and "\x01" not in "".join(link.words)
        if plain and (line := echoed(link)):
            self.echoes.append(Echo(line, tuple(tried), on_failure=True))


def echoed(link: Link) -> str | None:
    """A pattern for the line that an `echo` prints, if enough of it is known."""
    text = " ".join(word for word in link.words[1:] if word != "-e").replace("\\n", "\n").strip()
    known = _UNKNOWN_TEXT.split(text, maxsplit=1)
    if not known[0] or "$" in known[0] or "`" in text:
        return None
    line = r"\d+".join(map(re.escape, _STATUS.split(known[0])[::2]))
    return f"^{line}.*$" if len(known) > 1 else f"^{line}$"
