// The rows, grouped by what the person must do.

/** @import { Session } from "../wire" */
import { link as linkTo } from "./address.js";
import { arrange, el, setText } from "./dom.js";
import { morph } from "./morph.js";
import { cells, groupOf } from "./row.js";

const GROUPS = {
  answer: ["Answer", "waiting for you"],
  fix: ["Fix", "stopped with something wrong"],
  review: ["Review", "stopped, and the next move is yours"],
  wait: ["Working", "nothing for you to do"],
  done: ["Done", ""],
  arrived: ["Just arrived", ""],
};
const HOLD = 3000; // after the pointer's last move

export class List {
  /** @type {Map<string, { item: HTMLElement, link: HTMLElement, session?: Session }>} */
  #rows = new Map();
  /** @type {Session[]} */
  #sessions = [];
  /** @type {string | null} */
  #selected = null;
  #held = false;
  #lapse = 0;
  #root;
  #groups;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#groups = Object.entries(GROUPS).map(([key, [title, hint]]) => {
      const [count, items] = [el("span.count"), el("ul")];
      const heading = el("h2", {}, el("span.title", {}, title), " ", count, " ", el("span.hint", {}, hint));
      const folds = key === "done";
      const section = el(folds ? "details" : "section", {}, folds ? el("summary", {}, heading) : heading, items);
      section.classList.add("group");
      section.dataset.group = key;
      section.hidden = true;
      root.append(section);
      return { key, section, count, items };
    });
    this.unfold();
    // A row must not move away just as it is about to be clicked.
    root.addEventListener("pointermove", (event) => {
      this.#held = event.pointerType === "mouse";
      clearTimeout(this.#lapse);
      this.#lapse = setTimeout(() => this.release(), HOLD);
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
      const link = el("a.row", { href: linkTo({ view: "list", id: session.id }), "data-id": session.id });
      link.ariaCurrent = session.id === this.#selected ? "true" : null;
      row = { item: el("li", {}, link), link };
      this.#rows.set(session.id, row);
    }
    if (row.session !== session) {
      row.session = session;
      row.link.dataset.status = session.status;
      morph(row.link, cells(session));
    }
    return row.item;
  }

  /** Mark the open session, and have every link keep the rest of the address. @param {string | null} selected */
  select(selected) {
    this.#selected = selected;
    for (const [id, { link }] of this.#rows) {
      link.ariaCurrent = id === selected ? "true" : null;
      link.setAttribute("href", linkTo({ view: "list", id }));
    }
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
