"""The field in which a message to a session is written."""

from textual import events
from textual.widgets import Input

from slatectl.session import Session, key_of, label


class Draft(Input):
    """It keeps each session's unsent text apart."""

    def __init__(self) -> None:
        super().__init__(id="draft", compact=True)
        self.addressee: Session | None = None  # fixed when writing begins, as the list may move
        self.hands_back = False
        self._unsent: dict[str, str] = {}

    def open_for(self, session: Session, *, hands_back: bool) -> None:
        self.addressee, self.hands_back, self.display = session, hands_back, True
        purpose = "enter hands the audit's Open list back" if hands_back else "message"
        self.placeholder = f"{purpose} to {label(session)}"
        self.value = "" if hands_back else self._unsent.get(key_of(session), "")

    def put_away(self) -> None:
        self.display = False
        if self.addressee and (self.value or not self.hands_back):
            self._unsent[key_of(self.addressee)] = self.value

    def forget(self, session: Session, sent: str | None) -> None:
        if self._unsent.get(key_of(session), "").strip() == sent:
            del self._unsent[key_of(session)]

    def on_paste(self, event: events.Paste) -> None:
        """The field would keep only the first line."""
        event.text = " ".join(filter(None, event.text.splitlines()))
