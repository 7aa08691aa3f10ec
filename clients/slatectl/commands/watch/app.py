"""The live list and Details."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import on, work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from slatectl import Failure, NoDaemon
from slatectl.commands.watch import errands, rows
from slatectl.commands.watch.draft import Draft
from slatectl.commands.watch.marks import Marks, news_of, state_of
from slatectl.commands.watch.summary import summary
from slatectl.feed import State, follow
from slatectl.panes import panes_of, select, where, whereabouts
from slatectl.session import Session, key_of, label
from slatectl.transport import Client, session_route

_BREATH = 1.0  # seconds; it also keeps the ages current
_DETAILS_EVERY = 5.0  # seconds, for the ages in them
_SIDE_BY_SIDE = 140  # columns
_KEYS = (
    "↑↓ move  enter details  d diff  g jump  s send  o hand back  x dismiss  u undo\n"
    "/ filter, then enter to search all  e ended  q quit     • unseen"
)
_DETAIL_KEYS = (
    "d diff  w why  a audit  m map  c crumb  g jump  x dismiss  pgdn more  esc back\ns send  o hand back  ↑↓ move"
)


class Watch(App[str]):
    """The live view. Its result is a problem to report, if it ended on one."""

    CSS_PATH = "watch.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "#list"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("q", "quit"),
        Binding("ctrl+c", "quit", priority=True),
        Binding("j,down", "move(1)", priority=True),  # or an `s` that follows at once would overtake it
        Binding("k,up", "move(-1)", priority=True),
        ("g", "jump"),
        Binding("slash", "filter", priority=True),  # so that what is typed at once goes to the field
        ("e", "toggle_ended"),
        ("w", "view('why')"),
        ("a", "view('audit')"),
        ("m", "view('map')"),
        ("c", "view('crumb')"),
        ("d", "view('diff')"),
        Binding("s", "write", priority=True),
        Binding("o", "write(True)", priority=True),
        ("x", "dismiss_row"),
        ("u", "bring_back"),
        ("escape", "close"),
        Binding("pagedown", "page(1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
    ]

    def __init__(self, clients: list[Client], filters: dict[str, str], *, named: bool, popup: bool) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"  # only the terminal's own colours are used, so it suits a light one too
        self._clients, self._list_filters, self._popup = clients, filters, popup
        self._hosts_are_named = named
        self._state = State()
        self._rows: dict[str, Text] = {}  # as last drawn
        self._view: str | None = None  # what Details show; None while they are closed
        self._page: tuple[str, str] | None = None  # the session and the view that they last drew
        self._show_ended = self._exhaling = False
        self._message = ""
        self._draft = Draft()
        self._seen, self._dismissed = Marks("seen", news_of), Marks("dismissed", state_of)
        self._found: dict[str, Session] = {}  # by the last search
        self._list, self._search = (
            OptionList(id="list"),
            Input(placeholder="filter", id="search", compact=True),
        )
        self._summary, self._details, self._keys = Static(id="summary"), Static(), Static(id="keys")
        self._pane = VerticalScroll(self._details, id="details", can_focus=False)

    def compose(self) -> ComposeResult:
        yield from (self._summary, Horizontal(self._list, self._pane), self._search, self._draft, self._keys)

    def on_mount(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        self.set_interval(_BREATH, self._breathe)
        self.set_interval(_DETAILS_EVERY, self._age_details)

    def _listen(self) -> None:
        try:
            for state in follow(self._clients, self._list_filters):
                if state is not self._state:
                    self.call_from_thread(self._take, state)
        except Failure as failure:
            self.call_from_thread(self.exit, str(failure))
        except RuntimeError:
            return  # the app has ended

    def _take(self, state: State) -> None:
        before, self._state = self._chosen(), state
        if before and self._view is not None and not self._chosen():
            self._view, self._message = None, f"{label(before)} has left the list."
        self._draw()
        if self._chosen() != before:
            self._load_details()

    def _breathe(self) -> None:
        self._exhaling = not self._exhaling and self._state.connected
        self._draw()

    def _age_details(self) -> None:
        if self._view in errands.DETAILS:
            self._load_details()

    def _chosen(self) -> Session | None:
        option = self._list.highlighted_option
        return (self._found | self._state.sessions).get(option.id or "") if option else None

    def _client_of(self, session: Session) -> Client:
        return Client(session["host"]) if "host" in session else self._clients[0]

    def _listed(self) -> list[Session]:
        words, being_read = self._search.value.lower().split(), self._view is not None and self._chosen()

        def matches(session: Session) -> bool:
            text = " ".join(
                (
                    label(session),
                    rows.goal(session),
                    session.get("headline", ""),
                    session["header"],
                    session["agent"],
                    session["now"],
                )
            )
            return all(word in text.lower() or session["id"].startswith(word) for word in words)

        def is_listed(key: str, session: Session) -> bool:
            if words:
                return key in self._found or matches(session)
            is_wanted = self._show_ended or not session["folded"] or session is being_read
            return is_wanted and not self._dismissed.has(key, session)

        every = self._state.sessions | {key: one for key, one in self._found.items() if key not in self._state.sessions}
        listed = [one for key, one in every.items() if is_listed(key, one)]
        return sorted(listed, key=lambda one: list(rows.GROUPS).index(rows.group(one)))

    def _draw(self) -> None:
        listed, is_open = self._listed(), self._view is not None
        chosen = rows.nearest(listed, list(self._rows), self._list.highlighted or 0)
        if chosen and is_open:
            self._see(chosen)
        beside = is_open and self.size.width >= _SIDE_BY_SIDE
        self.screen.set_class(is_open, "open").set_class(beside, "beside").set_class(not self._state.connected, "stale")
        width, now = (self.size.width // 2 if beside else self.size.width) - 2, time.time()
        drawn = {
            key_of(one): rows.row(
                one,
                width=width,
                now=now,
                chosen=one is chosen,
                unseen=self._is_unseen(one),
                exhaling=self._exhaling,
            )
            for one in listed
        }
        drawn = rows.under_headings(listed, drawn)
        if list(drawn) != list(self._rows):
            self._list.set_options(Option(text, key) for key, text in drawn.items())
            self._list.highlighted = listed.index(chosen) if chosen else None
        else:
            for key, text in drawn.items():
                if text != self._rows[key]:
                    self._list.replace_option_prompt(key, text)
        self._rows = drawn
        self._summary.update(summary(self._state, len(listed), self._hosts_are_named))
        self._keys.update(Text(self._message) if self._message else Text(_DETAIL_KEYS if is_open else _KEYS, "dim"))

    def _is_unseen(self, session: Session) -> bool:
        return bool(news_of(session)) and not self._seen.has(key_of(session), session)

    def _see(self, session: Session) -> None:
        if self._is_unseen(session):
            with suppress(OSError):  # it then lasts until the person quits
                self._seen.add(key_of(session), session)

    @on(OptionList.OptionHighlighted)
    def on_resize(self) -> None:
        self._draw()
        self._load_details()

    @on(Input.Changed, "#search")
    def _filter(self) -> None:
        self._found, self._message = {}, ""
        self.on_resize()

    @on(OptionList.OptionSelected)
    def _open(self) -> None:
        self.action_view("")

    @on(Input.Submitted, "#search")
    def _leave_filter(self) -> None:
        self._search.display = bool(self._search.value)
        self._list.focus()
        if self._search.value.strip():
            self._find(self._search.value)

    @work(thread=True)
    def _find(self, words: str) -> None:
        parameters = {**self._list_filters, "words": words}
        found, problem = errands.search(self._clients, parameters)

        def show() -> None:
            if words == self._search.value:
                self._found, self._message = {key_of(one): one for one in found}, problem
                self.on_resize()

        self.call_from_thread(show)

    def _load_details(self) -> None:
        if self._view is not None and (session := self._chosen()):
            self._fetch(session, self._view, self.size.width // (2 if self.size.width >= _SIDE_BY_SIDE else 1) - 4)

    @work(thread=True)
    def _fetch(self, session: Session, view: str, width: int) -> None:
        try:
            text = errands.page(self._client_of(session), session, view, width)
            is_named = view in errands.DETAILS
        except (NoDaemon, Failure) as failure:
            if self._page == (key_of(session), view):
                return  # the summary says that what shows is stale
            text, is_named = f"This cannot be shown now: {str(failure) or 'no daemon answers'}", False

        def show() -> None:
            if session == self._chosen() and view == self._view:
                self._page, name = (key_of(session), view), "" if is_named else f"{label(session)}\n\n"
                self._details.update(Text.assemble((name, "bold"), Text.from_ansi(text)))

        self.call_from_thread(show)

    def on_key(self) -> None:
        self._message = ""

    def action_move(self, step: int) -> None:
        self._list.action_cursor_down() if step > 0 else self._list.action_cursor_up()

    def action_page(self, step: int) -> None:
        if self._view is None:
            self.call_later(self._list.action_page_down if step > 0 else self._list.action_page_up)
        else:
            self._pane.scroll_relative(y=step * (self._pane.size.height - 1), animate=False)

    def action_view(self, view: str) -> None:
        self._view = "" if view == self._view else view
        self._pane.scroll_home(animate=False)
        self.on_resize()

    def action_filter(self) -> None:
        self._search.display = True
        self.set_focus(self._search)

    def action_toggle_ended(self) -> None:
        self._show_ended = not self._show_ended
        self._draw()

    def action_dismiss_row(self) -> None:
        if session := self._chosen():
            self._keep(partial(self._dismissed.add, key_of(session), session))

    def action_bring_back(self) -> None:
        self._keep(self._dismissed.clear)

    def _keep(self, change: Callable[[], None]) -> None:
        try:
            change()
        except OSError as error:
            self._message = f"This lasts only until you quit: {error}"
        self.on_resize()

    def action_write(self, hands_back: bool = False) -> None:
        if session := self._chosen():
            self._draft.open_for(session, hands_back=hands_back)
            self.set_focus(self._draft)

    @on(Input.Submitted, "#draft")
    def _submit(self) -> None:
        self.action_close()
        if self._draft.addressee and ((text := self._draft.value.strip()) or self._draft.hands_back):
            self._send(self._draft.addressee, text or None)

    @work(thread=True)
    def _send(self, session: Session, text: str | None) -> None:
        is_sent, words = errands.send(self._client_of(session), session, text)

        def show() -> None:
            self._message = words
            if is_sent:  # a refused message is kept for another try
                self._draft.forget(session, text)
            self._draw()

        self.call_from_thread(show)

    def action_close(self) -> None:
        if self._draft.display:
            self._draft.put_away()
            self._list.focus()
            return
        if self._view is None or self._search.has_focus:
            self._search.value, self._search.display = "", False
        self._view = None
        self._draw()
        self._list.focus()

    def action_jump(self) -> None:
        if (session := self._chosen()) is None or not self._state.connected:
            return
        self._see(session)
        if (client := self._client_of(session)).is_remote:
            self._message = f"It runs on {client.host}."
            self._draw()
            return
        try:
            found = whereabouts(client, session_route(session["id"]), {})
        except Failure as failure:
            self._message = str(failure)
            return
        if len(panes := panes_of(found)) == 1:
            ((pane, name),) = panes.items()
            select(pane)
            self._message = f"It runs in the tmux pane {name}."
            if self._popup:
                self.exit()
        else:
            self._message = where(found, panes)
        self._draw()
