// The day as a timeline, and what is pending.

/** @import { Today as Day, Pending, ProjectDay } from "../wire" */
import { get } from "./daemon.js";
import { arrange, el, section } from "./dom.js";

const HOUR = 3_600_000;
const LEAST_HOURS = 4;
const PAUSE = 5000; // the day costs more to work out than the list, so it follows less closely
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

/** @param {ProjectDay} day @param {Scale} scale */
function lane({ project, sittings, active, waiting, files, commits, landed }, scale) {
  const times = sittings.map(({ start, end, open }) => `${wallClock(start)}–${wallClock(end)}${open ? ", open" : ""}`);
  const spans = sittings.flatMap(({ start, end, active }, index) => [
    scale.span(el("span.sitting", { title: times[index] }), Date.parse(start), Date.parse(end)),
    ...active.map(([from, to]) => scale.span(el("span.active", {}), Date.parse(from), Date.parse(to))),
  ]);
  const totals = [
    `${length(active)} active`,
    waiting >= 60 && `${length(waiting)} waiting`,
    counted(files.length, "file"),
    counted(commits.length, "commit"),
  ];
  return el(
    "li",
    {},
    el("p", {}, el("strong", {}, project), el("span.totals", {}, totals.filter(Boolean).join(" · "))),
    spans.length > 0 && el("div.lane", { role: "img", "aria-label": `Sittings: ${times.join("; ")}` }, ...spans),
    ...landed.map(({ goal, on }) => el("p.landed", {}, `Landed on ${on}: ${goal}`)),
  );
}

/** @param {string} project @param {Pending} pending */
function pendingItem(project, { id, goal, branch, reasons, checklist, command }) {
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
      el("a", { href: `#/session/${encodeURIComponent(id)}` }, goal || id),
      el("span.totals", {}, [project, branch].filter(Boolean).join(" · ")),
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
    section("Sittings", el("div.card", {}, worked.length ? lanes : "None yet today.", timed && scale.axis())),
    section("Pending", el("div.card", {}, pending.length ? el("ul", {}, ...pending) : "Nothing is pending.")),
  ];
}

export class Today {
  #root;
  /** @type {number | undefined} */
  #timer;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** @param {boolean} shown */
  open(shown) {
    this.#root.hidden = !shown;
    this.#refresh();
  }

  refreshSoon() {
    this.#timer ??= setTimeout(() => this.#refresh(), PAUSE);
  }

  async #refresh() {
    this.#timer = undefined;
    if (this.#root.hidden) return;
    const zone = {
      tz: Intl.DateTimeFormat().resolvedOptions().timeZone,
      offset: `${-60 * new Date().getTimezoneOffset()}`,
    };
    const day = await get(`/v1/today?${new URLSearchParams(zone)}`).catch(() => null); // the banner says why
    const shown = [...this.#root.children];
    if (day)
      arrange(
        this.#root,
        parts(day).map((part) => shown.find((old) => old.isEqualNode(part)) ?? part),
      );
  }
}
