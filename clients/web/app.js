// Ties the stream, the filters, the address and the keys to the list and Details.

/** @import { Session, SessionList } from "../wire" */
import { follow, get, SignedOut, signIn } from "./daemon.js";
import { Details } from "./details.js";
import { byId, el, setText, tick } from "./dom.js";
import { List } from "./list.js";
import { Today } from "./today.js";

const list = new List(byId("groups"));
const details = new Details(byId("details"));
const today = new Today(byId("today"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const menus = /** @type {const} */ (["project", "agent"]).map((field) => {
  return { field, menu: /** @type {HTMLSelectElement} */ (byId(field)) };
});

/** @type {Session[]} */
let current = [];
/** @type {Session[]} */
let older = [];

function selectedId() {
  const match = /^#\/session\/(.+)$/.exec(location.hash);
  return match && (new URLSearchParams(`id=${match[1]}`).get("id") ?? null);
}

/** @param {Session} session @param {string[]} words */
function matches(session, words) {
  if (menus.some(({ field, menu }) => menu.value && menu.value !== session[field])) return false;
  if (words.length === 0) return true;
  const { goal, title, project, branch, agent, now, header, id, latest_prompt } = session;
  const text = [goal?.text, title, project, branch, agent, now, header, id, latest_prompt].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/** @param {HTMLSelectElement} menu @param {string[]} values */
function offer(menu, values) {
  const wanted = [...new Set([...values, menu.value])].filter(Boolean).sort();
  const [all, ...options] = menu.options;
  if (wanted.join("\n") === options.map((option) => option.value).join("\n")) return;
  menu.replaceChildren(all, ...wanted.map((value) => new Option(value, value, false, value === menu.value)));
}

/** @param {string} title @param {(string | Node)[]} advice */
function showEmpty(title, ...advice) {
  byId("empty").replaceChildren(el("h2", {}, title), el("p", {}, ...advice));
  byId("empty").hidden = false;
}

function render() {
  const listed = new Set(current.map((session) => session.id));
  const sessions = [...current, ...older.filter((session) => !listed.has(session.id))];
  const words = search.value.toLowerCase().split(" ").filter(Boolean);
  const visible = sessions.filter((session) => matches(session, words));
  for (const { field, menu } of menus)
    offer(
      menu,
      sessions.map((session) => session[field]),
    );
  list.show(visible);
  byId("empty").hidden = true;
  if (sessions.length === 0) {
    const doctor = el("code", {}, "slatectl doctor");
    showEmpty("No sessions yet", "Start a coding agent and it appears here. If one runs already, try ", doctor, ".");
  } else if (visible.length === 0) showEmpty("Nothing matches", "Clear the search or the filters.");
  const waiting = current.filter((session) => session.needs).length;
  document.title = waiting ? `(${waiting}) slated` : "slated";
  setText(byId("summary"), waiting ? `${waiting} ${waiting === 1 ? "needs" : "need"} you` : "Nothing needs you");
  byId("summary").classList.toggle("needs", waiting > 0);
}

/** @param {SessionList} news */
function onList({ sessions, warnings }) {
  const id = selectedId();
  const [before, after] = [current, sessions].map((all) => all.find((session) => id && session.id.startsWith(id)));
  if (before !== after || !byId("connection").hidden) details.refresh();
  current = sessions;
  today.refreshSoon();
  byId("connection").hidden = true;
  document.body.classList.remove("stale");
  const [summary, items] = byId("warnings").children;
  byId("warnings").hidden = warnings.length === 0;
  setText(summary, `${warnings.length} ${warnings.length === 1 ? "warning" : "warnings"}`);
  items.replaceChildren(...warnings.map((warning) => el("li", {}, warning)));
  render();
}

/** @param {unknown} reason */
function onLost(reason) {
  const since = new Date().toLocaleTimeString();
  const signedOut = reason instanceof SignedOut;
  const banner = byId("connection");
  if (!banner.hidden && banner.dataset.signedOut === String(signedOut)) return;
  const advice = signedOut
    ? ["This browser is not signed in. Run ", el("code", {}, "slatectl open"), "."]
    : [
        `Disconnected since ${since}, so this may be out of date. Trying again; see `,
        el("code", {}, "slatectl service status"),
        ".",
      ];
  banner.replaceChildren(...advice);
  banner.dataset.signedOut = String(signedOut);
  banner.hidden = false;
  document.body.classList.add("stale");
  document.title = "slated (disconnected)";
  setText(byId("summary"), "");
}

async function route() {
  await signIn();
  const id = selectedId();
  const showsToday = location.hash === "#/today";
  byId("list").hidden = showsToday;
  document.body.classList.toggle("with-today", showsToday);
  today.open(showsToday);
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = (link.getAttribute("href") === "#/today") === showsToday ? "page" : null;
  document.body.classList.toggle("with-details", id !== null);
  list.select(id);
  details.open(id);
  if (id && !byId("list").checkVisibility()) byId("details").focus();
}

function refilter() {
  list.release();
  if (search.value) list.unfold();
  render();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement) return;
  const reading = target instanceof Node && byId("details").contains(target);
  if (target === search) {
    if (key === "ArrowDown" || key === "Enter") list.step(1);
    else if (key === "Escape" && !search.value) search.blur();
    else return;
  } else if (key === "j" || (key === "ArrowDown" && !reading)) list.step(1);
  else if (key === "k" || (key === "ArrowUp" && !reading)) list.step(-1);
  else if (key === "/") search.focus();
  else if (key === "Escape") location.hash = "#/";
  else return;
  event.preventDefault();
}

async function showOlder() {
  const button = byId("older");
  setText(button, "Reading…");
  try {
    const { sessions } = /** @type {SessionList} */ (await get("/v1/sessions?all=1"));
    older = sessions.filter((session) => session.status === "ended");
    button.hidden = true;
    list.unfold();
    render();
  } catch {
    setText(button, "Could not read them. Try again");
  }
}

for (const control of [search, ...menus.map(({ menu }) => menu)]) control.addEventListener("input", refilter);
byId("older").addEventListener("click", showOlder);
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
setInterval(() => document.hidden || tick(), 1000);
await route();
follow(onList, onLost);
