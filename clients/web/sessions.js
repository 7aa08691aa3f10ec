// The Sessions view: which rows the search and the filters leave, and what to say around them.

/** @import { Session, SessionList } from "../wire" */
import { link, read } from "./address.js";
import { byId, el, setText } from "./dom.js";
import { History } from "./history.js";
import { List } from "./list.js";
import { morph } from "./morph.js";

export const FILTERS = /** @type {const} */ (["project", "agent"]);

/** What a row itself holds, which is known before the daemon has searched. @param {Session} session @param {string[]} words */
function holds({ headline, goal, title, project, branch, agent, now, header, id, latest_prompt }, words) {
  const text = [headline, goal?.text, title, project, branch, agent, now, header, id, latest_prompt]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

/** @param {HTMLSelectElement} menu @param {string[]} values @param {string} chosen */
function offer(menu, values, chosen) {
  const wanted = [...new Set([...values, chosen])].filter(Boolean).sort();
  const [all, ...options] = menu.options;
  if (wanted.join("\n") !== options.map((option) => option.value).join("\n"))
    menu.replaceChildren(all, ...wanted.map((value) => new Option(value, value)));
  if (menu.value !== chosen) menu.value = chosen;
}

/** @param {string[]} warnings */
function showWarnings(warnings) {
  const [summary, items] = byId("warnings").children;
  byId("warnings").hidden = warnings.length === 0;
  setText(summary, `${warnings.length} ${warnings.length === 1 ? "warning" : "warnings"}`);
  morph(
    items,
    warnings.map((warning) => el("li", {}, warning)),
  );
}

export class Sessions {
  list = new List(byId("groups"));
  /** @type {SessionList | null} */
  #recent = null;
  #history = new History(() => this.#render());
  #wantsOlder = false;

  constructor() {
    byId("older").addEventListener("click", () => {
      location.hash = link({ older: !this.#wantsOlder });
      this.followAddress();
    });
  }

  /** @param {SessionList} recent */
  update(recent) {
    this.#recent = recent;
    this.#render();
  }

  followAddress() {
    const { view, q, id, older } = read();
    if (older && !this.#wantsOlder) this.list.unfold();
    this.#wantsOlder = older;
    const isShown = view === "list";
    byId("list").hidden = !isShown;
    this.#history.ask(isShown ? q.trim() : "", isShown && this.#wantsOlder);
    this.#render();
    this.list.select(isShown ? id : null);
  }

  #render() {
    if (!this.#recent) return;
    const address = read();
    const words = address.q.toLowerCase().split(/\s+/).filter(Boolean);
    const [recent, found] = [this.#recent.sessions, this.#history.list?.sessions ?? []];
    const [recentIds, foundIds] = [recent, found].map((some) => new Set(some.map(({ id }) => id)));
    const known = [...recent, ...found.filter(({ id }) => !recentIds.has(id))];
    const visible = known.filter(
      (session) =>
        FILTERS.every((field) => !address[field] || address[field] === session[field]) &&
        (words.length === 0 || foundIds.has(session.id) || holds(session, words)),
    );
    for (const field of FILTERS)
      offer(
        /** @type {HTMLSelectElement} */ (byId(field)),
        known.map((session) => session[field]),
        address[field],
      );
    this.list.show(visible);
    const isSearch = words.length > 0;
    this.#showProgress(isSearch, visible.length);
    this.#showEmpty(visible.length === 0, isSearch || known.length > 0);
    showWarnings([...new Set([...this.#recent.warnings, ...(this.#history.list?.warnings ?? [])])]);
    byId("loading").hidden = true;
    byId("older").hidden = isSearch;
    setText(byId("older"), `${this.#wantsOlder ? "Hide" : "Show"} older sessions`);
  }

  /** @param {boolean} isSearch @param {number} count */
  #showProgress(isSearch, count) {
    const { isLoading, progress, fault } = this.#history;
    const [words, meter] = byId("progress").children;
    const outcome = isSearch && count > 0 ? `${count} ${count === 1 ? "match" : "matches"} in all sessions` : "";
    setText(words, isLoading ? `${isSearch ? "Searching all" : "Reading older"} sessions…` : fault || outcome);
    const [done, all] = progress ?? [];
    const counted = isLoading &&
      progress && [
        el("progress", { value: `${done}`, max: `${all}`, "aria-label": "Sessions read" }),
        `${done.toLocaleString()} of ${all.toLocaleString()}`,
      ];
    morph(meter, counted || []);
  }

  /** @param {boolean} isEmpty @param {boolean} isNarrowed */
  #showEmpty(isEmpty, isNarrowed) {
    const { isLoading, fault, list: all } = this.#history;
    byId("empty").hidden = !isEmpty || isLoading || fault !== "";
    const titles = isNarrowed
      ? ["Nothing matches", "Nothing recent matches"]
      : ["No sessions yet", "No sessions in the last 24 hours"];
    const start = [
      "Start a coding agent and it appears here. If one runs already, try ",
      el("code", {}, "slatectl doctor"),
      ".",
    ];
    const advice = isNarrowed ? ["Clear the search or the filters."] : start;
    morph(byId("empty"), [el("h2", {}, titles[all ? 0 : 1]), el("p", {}, ...advice)]);
  }
}
