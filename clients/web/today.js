// The day as a timeline, and what is pending.

/** @import { Today as Day, DaySession, Pending, ProjectDay } from "../wire" */
import { link, read } from "./address.js";
import { keepFresh, reasonOf } from "./daemon.js";
import { age, el, section } from "./dom.js";
import { morph } from "./morph.js";

const HOUR = 3_600_000;
const LEAST_HOURS = 4;
const BOXES = { true: "✓", false: "", null: "?" };

/** @param {number} seconds */
function length(seconds) {
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return count ? `${count} ${noun}${count === 1 ? "" : "s"}` : "";
}

/** @param {string | number} time */
function wallClock(time) {
  return new Date(time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
}

/** Whole hours since the local midnight, from the first sitting to now. */
class Scale {
  /** @param {Day} day */
  constructor({ since, until, projects }) {
    const midnight = Date.parse(since);
    const starts = projects.flatMap(({ sittings }) => sittings.map(({ start }) => Date.parse(start)));
    this.start = midnight + Math.floor((Math.min(...starts) - midnight) / HOUR) * HOUR;
    this.hours = Math.max(LEAST_HOURS, Math.ceil((Date.parse(until) - this.start) / HOUR));
  }

  /** @param {HTMLElement} element @param {number} from @param {number} to */
  span(element, from, to) {
    element.style.left = `${(100 * (from - this.start)) / (this.hours * HOUR)}%`;
    element.style.width = `${(100 * (to - from)) / (this.hours * HOUR)}%`;
    return element;
  }

  axis() {
    const step = Math.ceil(this.hours / 6);
    const times = Array.from({ length: Math.ceil(this.hours / step) }, (_, index) => this.start + index * step * HOUR);
    const labels = times.map((time) => this.span(el("span", {}, wallClock(time)), time, time));
    return el("div.axis", { "aria-hidden": "true" }, ...labels);
  }
}

/** @param {string} start @param {string} end */
function period(start, end) {
  return [...new Set([start, end].map(wallClock))].join("–");
}

/** @param {string} id @param {string} name */
function sessionLink(id, name) {
  const attributes = { href: link({ view: "today", id }), "data-id": id, "aria-current": String(id === read().id) };
  return el("a", attributes, name || id);
}

/** @param {DaySession} session */
function sessionItem({ id, headline, branch, agent, start, end }) {
  const origin = el("span.totals", {}, [branch, agent].filter(Boolean).join(" · "));
  return el("li", {}, el("span.when", {}, period(start, end)), sessionLink(id, headline), origin);
}

/** @param {ProjectDay} day @param {Scale} scale */
function lane({ project, sittings, active, waiting, files, commits, landed, sessions }, scale) {
  const times = sittings.map(({ start, end, open }) => `${period(start, end)}${open ? " (open)" : ""}`);
  const spans = sittings.flatMap(({ start, end, active }) => [
    scale.span(el("span.sitting", {}), Date.parse(start), Date.parse(end)),
    ...active.map(([from, to]) => scale.span(el("span.active", {}), Date.parse(from), Date.parse(to))),
  ]);
  const totals = [
    `${length(active)} active`,
    waiting >= 60 && `${length(waiting)} waiting`,
    counted(files.length, "file"),
    counted(commits.length, "commit"),
  ];
  const items = [
    ...sessions.map(sessionItem),
    ...landed.map(({ id, goal, on, reverted }) =>
      el(
        "li.landed",
        {},
        el("span.when", {}, reverted ? "Reverted" : "Landed"),
        sessionLink(id, goal),
        el("span.totals", {}, `on ${on}`),
      ),
    ),
  ];
  return el(
    "li",
    {},
    el("p", {}, el("strong", {}, project), el("span.totals", {}, totals.filter(Boolean).join(" · "))),
    spans.length > 0 && el("div.lane", { "aria-hidden": "true" }, ...spans),
    spans.length > 0 && scale.axis(),
    spans.length > 0 && el("p.times", {}, `${times.length === 1 ? "Sitting" : "Sittings"} ${times.join(", ")}`),
    items.length > 0 && el("ul.day-sessions", {}, ...items),
  );
}

/** @param {string} project @param {Pending} pending */
function pendingItem(project, { id, goal, branch, reasons, checklist, command, last_active: lastActive }) {
  const steps = checklist.map(({ step, done, next }) => {
    const box = el("span.tick", { role: "img", "aria-label": done ? "done" : done === null ? "unknown" : "open" });
    box.textContent = BOXES[`${done}`];
    return el(`span.${next ? "next" : ""}`, {}, box, step, next && " (next)");
  });
  return el(
    "li",
    {},
    el(
      "p",
      {},
      sessionLink(id, goal),
      el(
        "span.totals",
        {},
        [project, branch].filter(Boolean).join(" · "),
        ...(lastActive ? [" · ", age(lastActive), " ago"] : []),
      ),
    ),
    el("p.reasons", {}, reasons.map(({ text }) => text).join("; ")),
    el("p", {}, el("span.checklist", {}, ...steps), el("code", {}, command)),
  );
}

/** @param {Day} day */
function parts(day) {
  const worked = day.projects.filter(({ sittings, landed }) => sittings.length || landed.length);
  const pending = day.projects.flatMap(({ project, pending }) => pending.map((one) => pendingItem(project, one)));
  const date = new Date(day.since).toLocaleDateString([], { weekday: "long", day: "numeric", month: "long" });
  const scale = new Scale(day);
  const lanes = el("ul", {}, ...worked.map((project) => lane(project, scale)));
  const timed = worked.some(({ sittings }) => sittings.length);
  return [
    el("h2", {}, date, timed && el("span.totals", {}, `${length(day.active)} active`)),
    section("Pending", el("div.card", {}, pending.length ? el("ul", {}, ...pending) : "Nothing is pending.")),
    section("Sittings", el("div.card", {}, worked.length ? lanes : "None yet today.")),
    day.warnings.length > 0 &&
      section("Warnings", el("ul.card", {}, ...day.warnings.map((text) => el("li", {}, text)))),
  ];
}

export class Today {
  #root;
  /** @type {Day | null} */
  #day = null;
  #fault = "";
  /** @type {{ stop: () => void } | null} */
  #following = null;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** @param {boolean} isShown */
  open(isShown) {
    this.#root.hidden = !isShown;
    if (isShown) this.#following ??= this.#follow();
    else {
      this.#following?.stop();
      [this.#following, this.#day, this.#fault] = [null, null, ""];
    }
    this.#show(this.#day, this.#fault);
  }

  #follow() {
    const zone = {
      tz: Intl.DateTimeFormat().resolvedOptions().timeZone,
      offset: `${-60 * new Date().getTimezoneOffset()}`,
    };
    return keepFresh(
      `/v1/today?${new URLSearchParams(zone)}`,
      (/** @type {Day} */ day) => this.#show(day, ""),
      (fault) => this.#show(this.#day, reasonOf(fault)),
    );
  }

  /** @param {Day | null} day @param {string} fault */
  #show(day, fault) {
    [this.#day, this.#fault] = [day, fault];
    const note = el("div.note", { role: "status" }, fault || (day ? "" : "Reading the day…"));
    const focused = [...this.#root.querySelectorAll("a[data-id]")].find((one) => one === document.activeElement);
    const part = focused?.closest("section");
    morph(this.#root, [note, ...(day ? parts(day) : [])]);
    if (!focused || focused.isConnected) return;
    // Its session has moved, within that part of the page or out of it.
    const same = `a[data-id="${CSS.escape(focused.getAttribute("data-id") ?? "")}"]`;
    const moved = (part?.isConnected && part.querySelector(same)) || this.#root.querySelector(same);
    (moved instanceof HTMLElement ? moved : this.#root).focus({ preventScroll: true });
  }
}
