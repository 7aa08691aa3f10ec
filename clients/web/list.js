// The rows, grouped by what the person must do.

/** @import { Session } from "../wire" */
import { age, arrange, el, setText } from "./dom.js";
import { bar, goalText, nowText, word } from "./flow.js";

const GROUPS = {
  needs_you: "Needs you",
  finished: "Ready to review",
  working: "Working",
  idle: "Idle",
  unfinished: "Ended with work left",
  ended: "Ended",
  arrived: "Just arrived",
};

/** @param {Session} session */
function groupOf(session) {
  return session.status === "ended" && !session.folded ? "unfinished" : session.status;
}

/** @param {Session} session */
function cells(session) {
  const { status_mark: mark, status_label: status } = session;
  const branch = session.branch && el("span.branch", {}, session.branch);
  return [
    el("span.mark", { role: "img", "aria-label": status }, mark),
    el("span.goal", {}, goalText(session)),
    el("span.flow", {}, bar(session), word(session)),
    el("span.since", {}, age(session.since)),
    el("span.now", {}, ...nowText(session)),
    el("span.origin", {}, el("span.project", {}, session.project), branch, el("span.agent", {}, session.agent)),
  ];
}

export class List {
  /** @type {Map<string, { item: HTMLElement, link: HTMLElement, session?: Session }>} */
  #rows = new Map();
  /** @type {Session[]} */
  #sessions = [];
  /** @type {string | null} */
  #selected = null;
  #held = false;
  #root;
  #groups;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#groups = Object.entries(GROUPS).map(([key, title]) => {
      const [count, items] = [el("span.count"), el("ul")];
      const heading = el("h2", {}, title, " ", count);
      const folds = key === "ended";
      const section = el(folds ? "details" : "section", {}, folds ? el("summary", {}, heading) : heading, items);
      section.classList.add("group", key);
      section.hidden = true;
      root.append(section);
      return { key, section, count, items };
    });
    // A row must not move away just as it is about to be clicked.
    root.addEventListener("pointermove", (event) => {
      this.#held = event.pointerType === "mouse";
    });
    root.addEventListener("pointerleave", () => this.release());
    addEventListener("blur", () => this.release());
  }

  release() {
    if (!this.#held) return;
    this.#held = false;
    this.show(this.#sessions);
  }

  unfold() {
    this.#root.querySelector("details")?.setAttribute("open", "");
  }

  /** @param {Session[]} sessions */
  show(sessions) {
    this.#sessions = sessions;
    const focused = document.activeElement;
    const items = sessions.map((session) => this.#row(session));
    const present = new Set(sessions.map((session) => session.id));
    for (const [id, row] of this.#rows) {
      row.item.classList.toggle("gone", !present.has(id));
      if (!present.has(id) && !this.#held) this.#rows.delete(id);
    }
    for (const group of this.#groups) {
      if (!this.#held)
        arrange(
          group.items,
          items.filter((_, index) => groupOf(sessions[index]) === group.key),
        );
      else if (group.key === "arrived") group.items.append(...items.filter((item) => !item.isConnected));
      group.section.hidden = !group.items.firstChild;
      setText(group.count, String(group.items.childElementCount));
    }
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  }

  /** @param {Session} session */
  #row(session) {
    let row = this.#rows.get(session.id);
    if (!row) {
      const link = el("a.row", { href: `#/session/${encodeURIComponent(session.id)}`, "data-id": session.id });
      link.ariaCurrent = session.id === this.#selected ? "true" : null;
      row = { item: el("li", {}, link), link };
      this.#rows.set(session.id, row);
    }
    if (row.session !== session) {
      row.session = session;
      row.link.dataset.status = session.status;
      if (!row.link.firstChild) row.link.append(...cells(session));
      // Only the cells that differ, so that a bar keeps breathing and a click is not lost.
      else
        for (const [index, cell] of cells(session).entries()) {
          if (!cell.isEqualNode(row.link.children[index])) row.link.children[index].replaceWith(cell);
        }
    }
    return row.item;
  }

  /** @param {string | null} id */
  select(id) {
    const before = this.#rows.get(this.#selected ?? "")?.link;
    this.#selected = id;
    for (const [other, row] of this.#rows) row.link.ariaCurrent = other === id ? "true" : null;
    if (id === null) before?.focus({ preventScroll: true });
  }

  /** Move the focus by one row. @param {1 | -1} direction */
  step(direction) {
    const all = /** @type {NodeListOf<HTMLElement>} */ (this.#root.querySelectorAll(":is(section, [open]) a.row"));
    const links = [...all];
    const from = links.find((link) => link === document.activeElement) ?? links.find((link) => link.ariaCurrent);
    const link = links[from ? links.indexOf(from) + direction : 0];
    link?.focus();
    if (this.#selected) link?.click();
  }
}
