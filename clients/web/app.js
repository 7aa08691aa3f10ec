// Ties the stream, the address and the keys to the views.

/** @import { SessionList } from "../wire" */
/** @import { Loss } from "./stream.js" */
import { link, read } from "./address.js";
import { signIn } from "./daemon.js";
import { Details } from "./details.js";
import { byId, el, setText, tick } from "./dom.js";
import { FILTERS, Sessions } from "./sessions.js";
import { follow } from "./stream.js";
import { Today } from "./today.js";

const sessions = new Sessions();
const details = new Details(byId("details"));
const today = new Today(byId("today"));
const search = /** @type {HTMLInputElement} */ (byId("search"));

let shown = { ...read(), view: "list" };
let wasTicketSpent = false;

/** @param {SessionList} list */
function onList(list) {
  byId("connection").hidden = true;
  document.body.classList.remove("stale");
  wasTicketSpent = false;
  sessions.update(list);
  const waiting = list.sessions.filter((session) => session.needs).length;
  document.title = waiting ? `(${waiting}) slated` : "slated";
  setText(byId("summary"), waiting ? `${waiting} ${waiting === 1 ? "needs" : "need"} you` : "Nothing to answer");
  byId("summary").classList.toggle("needs", waiting > 0);
}

/** @param {Loss} loss */
function onLost(loss) {
  const banner = byId("connection");
  if (!banner.hidden && banner.dataset.loss === loss) return;
  const spent = wasTicketSpent ? ": the link was used already, or has expired" : "";
  const since = new Date().toLocaleTimeString();
  const [reason, command] =
    loss === "signed-out"
      ? [`This browser is not signed in${spent}. Run `, "slatectl open"]
      : [`Disconnected since ${since}, so this may be out of date. Trying again; see `, "slatectl service status"];
  banner.replaceChildren(reason, el("code", {}, command), ".");
  banner.dataset.loss = loss;
  banner.hidden = false;
  byId("loading").hidden = true;
  document.body.classList.add("stale");
  document.title = `slated (${loss.replace("-", " ")})`;
  setText(byId("summary"), "");
}

function followAddress() {
  const [before, address] = [shown, read()];
  const { view, id, tab, turn, q } = address;
  shown = address;
  if (search.value !== q) search.value = q;
  for (const target of /** @type {const} */ (["list", "today"])) {
    byId(`to-${target}`).setAttribute("href", link({ view: target, id: null }));
    byId(`to-${target}`).ariaCurrent = target === view ? "page" : null;
  }
  document.body.classList.toggle("with-today", view === "today");
  document.body.classList.toggle("with-details", id !== null);
  sessions.followAddress();
  today.open(view === "today");
  details.open(id, tab, turn);

  const beside = byId(view);
  if (id && id !== before.id && !beside.checkVisibility()) byId("details").focus();
  else if (!id && before.id && view === before.view) {
    const opener = beside.querySelector(`a[data-id="${CSS.escape(before.id)}"]`);
    (opener instanceof HTMLElement ? opener : beside).focus({ preventScroll: true });
  } else if (view === "today" && before.view !== view) beside.focus(); // so that the arrows scroll it
}

async function onAddress() {
  if ((await signIn()) === "spent") wasTicketSpent = true;
  followAddress();
}

/** Typing is not a step to go back through. @param {string} field @param {HTMLElement} control */
function narrowBy(field, control) {
  control.addEventListener("input", () => {
    history.replaceState(null, "", link({ [field]: /** @type {HTMLInputElement} */ (control).value }));
    sessions.list.release();
    if (search.value) sessions.list.unfold();
    followAddress();
  });
}

/** Today hides the box, and so do Details on a narrow screen. */
function startSearch() {
  if (!search.checkVisibility() || !byId("list").checkVisibility()) {
    location.hash = link({ view: "list", id: null });
    followAddress();
  }
  search.focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const reading = target instanceof Node && byId("details").contains(target);
  if (target === search) {
    if (key === "ArrowDown" || key === "Enter") sessions.list.step(1);
    else if (key === "Escape" && !search.value) search.blur();
    else return;
  } else if (target instanceof HTMLSelectElement) return;
  else if (key === "/") startSearch();
  else if (key === "Escape") location.hash = link({ id: null });
  else if (key === "Enter" && !event.shiftKey && target instanceof HTMLAnchorElement && target.dataset.id) {
    location.hash = target.hash;
    followAddress();
    byId("details").focus();
  } else if (shown.view === "today") return;
  else if (key === "j" || (key === "ArrowDown" && !reading)) sessions.list.step(1);
  else if (key === "k" || (key === "ArrowUp" && !reading)) sessions.list.step(-1);
  else return;
  event.preventDefault();
}

narrowBy("q", search);
for (const field of FILTERS) narrowBy(field, byId(field));
addEventListener("keydown", onKey);
addEventListener("hashchange", onAddress);
setInterval(() => document.hidden || tick(), 1000);
await onAddress();
follow(onList, onLost);
