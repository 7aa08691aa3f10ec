// The Diff tab: the total, the notes, the list of files, and each file under its name.

/** @import { Diff, FileDiff } from "../wire" */
import { link } from "./address.js";
import { DiffLines } from "./diff-lines.js";
import { arrange, el } from "./dom.js";
import { morph } from "./morph.js";
import { modeChange } from "./patch.js";

const OMISSIONS = { binary: "binary", huge: "too large to show", unknown: "content not known" };

/** @param {number} added @param {number} removed */
function size(added, removed) {
  const [plus, minus] = [added, removed].map((count) => count.toLocaleString());
  return el("span.diff-size", {}, el("span.plus", {}, `+${plus}`), " ", el("span.minus", {}, `−${minus}`));
}

/** @param {FileDiff} file */
function caption({ path, change, omitted, added, removed, patch }) {
  const cut = path.lastIndexOf("/") + 1;
  const remarks = [change !== "modified" && change, modeChange(patch.slice(0, 10_000)), omitted && OMISSIONS[omitted]];
  return [
    el("span.diff-path", {}, el("span.folder", {}, path.slice(0, cut)), path.slice(cut)),
    el("span.source", {}, remarks.filter(Boolean).join(" · ")),
    !omitted && size(added, removed),
  ];
}

export class DiffView {
  #turn = /** @type {HTMLInputElement} */ (el("input", { type: "checkbox" }));
  #total = el("p", { role: "status" }, "Reading the changes…");
  #notes = el("div.diff-notes");
  #index = el("ul.diff-index", { "aria-label": "Files" });
  #bodies = el("div");
  /** @type {Map<string, { box: HTMLElement, summary: HTMLElement, lines: DiffLines }>} */
  #files = new Map();
  #scroller;
  element = el(
    "div.diff",
    {},
    el("div.diff-top", {}, this.#total, el("label", {}, this.#turn, "This turn only")),
    this.#notes,
    this.#index,
    this.#bodies,
  );

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.#scroller = scroller;
    this.#turn.addEventListener("change", () => {
      location.hash = link({ turn: this.#turn.checked });
    });
    this.#index.addEventListener("click", ({ target }) => {
      const file = this.#files.get(/** @type {Element} */ (target).closest("button")?.value ?? "");
      file?.box.setAttribute("open", "");
      file?.box.scrollIntoView();
      file?.summary.focus({ preventScroll: true });
    });
  }

  /** @param {boolean} isTurn */
  setTurn(isTurn) {
    this.#turn.checked = isTurn;
  }

  /** The lines being read stay still. Chromium does not see to that when a block above is replaced. @param {Diff} diff */
  show(diff) {
    const view = this.#scroller.getBoundingClientRect();
    const read = [...this.#bodies.querySelectorAll(".diff-block:not(.bare)")]
      .map((block) => ({ block, box: block.getBoundingClientRect() }))
      .filter(({ box }) => box.bottom > view.top && box.top < view.bottom);
    const isScrolled = this.#scroller.scrollTop > 0;
    this.#draw(diff);
    const kept = read.find(({ block }) => block.isConnected);
    if (kept && isScrolled) this.#scroller.scrollTop += kept.block.getBoundingClientRect().top - kept.box.top;
  }

  /** @param {Diff} diff */
  #draw({ files, notes }) {
    const sum = (/** @type {"added" | "removed"} */ field) => files.reduce((total, file) => total + file[field], 0);
    const count = `${files.length.toLocaleString()} ${files.length === 1 ? "file" : "files"} `;
    const none = this.#turn.checked ? "No changes in this turn" : "No changes";
    morph(this.#total, files.length ? [count, size(sum("added"), sum("removed"))] : [none]);
    morph(
      this.#notes,
      notes.map((note) => el("p", {}, note)),
    );
    this.#index.hidden = files.length < 2;
    morph(
      this.#index,
      files.map((file) => el("li", {}, el("button", { type: "button", value: file.path }, ...caption(file)))),
    );
    this.#files = new Map(files.map((file) => [file.path, this.#drawn(file)]));
    arrange(
      this.#bodies,
      [...this.#files.values()].map(({ box }) => box),
    );
  }

  /** @param {FileDiff} file */
  #drawn(file) {
    const view = this.#files.get(file.path) ?? this.#emptyFile();
    morph(view.summary, caption(file));
    view.lines.show(file);
    return view;
  }

  #emptyFile() {
    const [summary, lines] = [el("summary"), new DiffLines(this.#scroller)];
    return { box: el("details.diff-file", { open: "" }, summary, lines.element), summary, lines };
  }
}
