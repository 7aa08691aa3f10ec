// One file's lines, in blocks. A block is bare text, which the browser can search, until it nears the screen.

/** @import { FileDiff } from "../wire" */
/** @import { Line } from "./patch.js" */
/** @import { Piece } from "./syntax.js" */
import { arrange, el } from "./dom.js";
import { hunksOf } from "./patch.js";
import { coloured } from "./syntax.js";

/** @typedef {() => ReturnType<typeof coloured>} Colours */

const [SHORTEST_BLOCK, LONGEST_BLOCK] = [10, 100]; // lines
const LONGEST_LINE = 1000; // the rest of a minified line waits for a click
const TAGS = { added: "ins", removed: "del", same: "span", remark: "span" };

/** @param {string} text @param {HTMLElement} code */
function restButton(text, code) {
  const label = `Show ${(text.length - LONGEST_LINE).toLocaleString()} more characters`;
  const button = el("button.rest", { type: "button" }, label);
  button.addEventListener("click", () => {
    // In parts, each of which is laid out only when it is on the screen.
    code.replaceChildren(...(text.match(/.{1,5000}/gsu) ?? []).map((part) => el("span.part", {}, part)));
    code.tabIndex = -1;
    code.focus({ preventScroll: true });
  });
  return button;
}

/** @param {Line} line */
function row({ kind, text }) {
  const code = el(TAGS[kind], {}, text.slice(0, LONGEST_LINE) || el("br"));
  if (text.length > LONGEST_LINE) code.append(restButton(text, code));
  return el(`div.diff-line.${kind}`, {}, code);
}

/** @param {Piece} piece */
function painted({ text, type }) {
  return type ? el("span", { "data-token": type }, text) : text;
}

/** Blocks end where the text says, so that a new line alters one of them and not all that follow. @param {Line[]} lines */
function* runsOf(lines) {
  let start = 0;
  for (const [index, { text }] of lines.entries()) {
    const length = index + 1 - start;
    if (length < LONGEST_BLOCK && (length < SHORTEST_BLOCK || !isBoundary(text))) continue;
    yield lines.slice(start, index + 1);
    start = index + 1;
  }
  if (start < lines.length) yield lines.slice(start);
}

/** True of about one line in 23, by a hash. @param {string} text */
function isBoundary(text) {
  let hash = 1;
  for (const character of text.slice(-40)) hash = (hash * 31 + character.charCodeAt(0)) % 65521;
  return hash % 23 === 0;
}

class Block {
  element = el("div.diff-block.bare");
  /** @type {Line[]} */
  #lines = [];
  /** @type {Colours | undefined} */
  #colours;

  /** Later calls have the same text, and may number it differently. @param {Line[]} lines @param {Colours} colours */
  show(lines, colours) {
    if (this.#lines.length === 0) {
      this.element.textContent = lines.map(({ text }) => text.slice(0, LONGEST_LINE)).join("\n");
      this.element.style.setProperty("--lines", `${lines.length}`);
    }
    [this.#lines, this.#colours] = [lines, colours];
    this.#number();
  }

  /** The style sheet draws the numbers, so that copied lines are only code. */
  #number() {
    for (const [index, row] of [...this.element.children].entries()) {
      row.setAttribute("data-before", `${this.#lines[index].before || ""}`);
      row.setAttribute("data-after", `${this.#lines[index].after || ""}`);
    }
  }

  async draw() {
    const lines = this.#lines;
    const rows = lines.map(row);
    this.element.replaceChildren(...rows);
    this.element.classList.remove("bare");
    this.#number();
    const found = await this.#colours?.().catch(() => null); // with the daemon away, the lines stay plain
    await new Promise((resolve) => setTimeout(resolve)); // a task for each block, as many may have waited
    for (const [index, line] of lines.entries()) {
      const pieces = found?.get(line);
      if (pieces?.length) rows[index].firstElementChild?.replaceChildren(...pieces.map(painted));
    }
  }
}

export class DiffLines {
  element = el("div.diff-lines");
  #patch = "";
  /** By their text, so that a change leaves the others alone. @type {Map<string, Block[]>} */
  #blocks = new Map();
  /** @type {WeakMap<Element, Block>} */
  #owners = new WeakMap();
  #watcher;

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.#watcher = new IntersectionObserver(
      (entries) => {
        for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
          this.#watcher.unobserve(target);
          this.#owners.get(target)?.draw();
        }
      },
      { root: scroller, rootMargin: "600px 0px" },
    );
  }

  /** @param {FileDiff} file */
  show({ path, patch }) {
    if (patch === this.#patch) return;
    this.#patch = patch;
    const old = this.#blocks;
    this.#blocks = new Map();
    const children = [];
    let highest = 10;
    for (const { heading, lines } of hunksOf(patch)) {
      children.push(el("div.diff-hunk", {}, heading));
      /** @type {ReturnType<Colours> | undefined} */
      let colours;
      for (const run of runsOf(lines)) {
        const key = run.map(({ kind, text }) => `${kind} ${text}`).join("\n");
        const block = old.get(key)?.shift() ?? this.#watchedBlock();
        block.show(run, () => (colours ??= coloured(path, lines)));
        if (!this.#blocks.has(key)) this.#blocks.set(key, []);
        this.#blocks.get(key)?.push(block);
        children.push(block.element);
      }
      for (const line of lines) highest = Math.max(highest, line.before, line.after);
    }
    for (const block of [...old.values()].flat()) this.#watcher.unobserve(block.element);
    this.element.style.setProperty("--digits", `${String(highest).length}`);
    arrange(this.element, children);
  }

  #watchedBlock() {
    const block = new Block();
    this.#owners.set(block.element, block);
    this.#watcher.observe(block.element);
    return block;
  }
}
