// One session: its header, Progress, subagents and timeline.

/** @import { Evidence, Session, Step } from "../wire" */
import { get } from "./daemon.js";
import { age, arrange, clock, el, section, terms } from "./dom.js";
import { bar, capitalised, goalText, headerWord, nowText, segment, stepLabel, word } from "./flow.js";
import { READINGS } from "./readings.js";

const SOURCES = { brief: "from the brief", issue: "from the issue", plan: "from the plan doc", prompt: "as asked" };
/** @type {Record<string, string>} */
const RESULTS = { passed: "✓", failed: "✕", unknown: "?", running: "…" };

function closer() {
  return el("a.close", { href: "#/", "aria-label": "Close details" }, "✕");
}

/** @param {Session} session */
function header(session) {
  const { status_mark: mark, status_label: status } = session;
  const word = headerWord(session);
  const state = el("span.state", {}, el("span.mark", { "aria-hidden": "true" }, mark), status);
  const title = el("h2", { "data-status": session.status }, state, el("span.header-word", {}, ` · ${word}`));
  const origin = [session.project, session.branch, session.agent].filter(Boolean).join(" · ");
  return el("header", {}, title, age(session.since), closer(), el("p", {}, origin));
}

/** @param {Session} session */
function now(session) {
  const waiting = session.flow.waiting_on && "Waiting on: ";
  return session.now ? el(`p.callout.${session.needs ? "needs" : ""}`, {}, waiting, ...nowText(session)) : null;
}

/** @param {Evidence} evidence */
function clue({ text, file, line, commit }) {
  const source = commit ? commit.slice(0, 8) : line ? `line ${line}` : file?.split("/").pop();
  const title = file ? `${file}${line ? `:${line}` : ""}` : (commit ?? "");
  return el("li", {}, el("span", {}, text), source && el("span.source", { title }, source));
}

/** @param {Step} step */
function stepItem(step) {
  const evidence = step.evidence ?? [];
  const dot = segment(step);
  dot.setAttribute("role", "img");
  dot.setAttribute("aria-label", stepLabel(step));
  return el(
    `li.step.${step.state}`,
    step.state === "current" ? { "aria-current": "step" } : {},
    dot,
    el("span.name", { title: step.why ?? "" }, capitalised(step.id)),
    el("span.detail", {}, step.detail),
    clock(evidence.findLast((one) => one.at)?.at ?? null),
    evidence.length > 0 && el("ul.evidence", {}, ...evidence.map(clue)),
  );
}

/** @param {Session} session */
function goal(session) {
  const items = (session.goal?.done_when ?? []).map(({ text, done }) => {
    const box = el("span.box", { role: "img", "aria-label": done ? "done" : "open" }, done && "✓");
    return el(`li.${done ? "ticked" : ""}`, {}, box, text);
  });
  return el(
    "section",
    { "aria-label": "Progress" },
    el("p.goal", {}, goalText(session), " ", session.goal && el("small", {}, SOURCES[session.goal.source])),
    session.latest_prompt && el("p.latest", {}, `Latest: ${session.latest_prompt}`),
    items.length > 0 && el("h3.minor", {}, "Done when"),
    items.length > 0 && el("ul.done-when", {}, ...items),
  );
}

/** @param {Session} session */
function lists({ subagents, details, context, checkout, id }) {
  const helpers = subagents.map((one) => el("li", {}, one.label || one.id, el("span.source", {}, one.state)));
  const background = (details?.background ?? []).map((text) => el("li", {}, el("code", {}, text)));
  const moments = (details?.timeline ?? []).toReversed().map(({ at, step, text, result }) => {
    const name = el(
      "span.name",
      {},
      capitalised(step),
      el("span", { "aria-hidden": "true" }, ` ${RESULTS[result ?? ""] ?? ""}`),
    );
    return el("li", {}, clock(at), name, el("span", {}, text));
  });
  const window = context?.window ? ` of ${context.window.toLocaleString()}` : "";
  const facts = {
    Status: details?.why,
    Landing: details?.landing,
    Context: context && `${context.tokens.toLocaleString()}${window} tokens`,
    Checkout: checkout,
    Session: id,
  };
  return [
    helpers.length > 0 && section("Subagents", el("ul.plain", {}, ...helpers)),
    background.length > 0 && section("In the background", el("ul.plain", {}, ...background)),
    moments.length > 0 && section("Timeline", el("ol.timeline", {}, ...moments)),
    section("About", terms(facts)),
  ];
}

/** @param {Session} session */
function progress(session) {
  const steps = el("ol.steps", {}, ...session.flow.steps.map(stepItem));
  return [goal(session), el("p.flow", {}, bar(session), word(session)), steps, ...lists(session)];
}

export class Details {
  /** @type {string | null} */
  #id = null;
  #asked = 0;
  #view = "progress";
  #root;
  #flowWatcher;
  #tabs = el(
    "div.tabs",
    { role: "group", "aria-label": "Reading" },
    ...["progress", ...Object.keys(READINGS)].map((view) =>
      el("button", { type: "button", "data-view": view }, capitalised(view)),
    ),
  );

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement && target.dataset.view)) return;
      this.#view = target.dataset.view;
      this.refresh();
    });
    // The flow shows once: the header takes the word up only when Progress has scrolled away.
    this.#flowWatcher = new IntersectionObserver(
      (entries) => root.classList.toggle("flow-out-of-view", !entries.at(-1)?.isIntersecting),
      { root, rootMargin: "-72px 0px 0px 0px" },
    );
  }

  /** @param {string | null} id */
  open(id) {
    if (id !== this.#id) this.#root.replaceChildren();
    this.#id = id;
    this.#root.hidden = id === null;
    this.refresh();
  }

  async refresh() {
    const asked = ++this.#asked;
    if (this.#id === null) return;
    try {
      const route = `/v1/sessions/${encodeURIComponent(this.#id)}`;
      const render = READINGS[this.#view];
      const [session, reading] = await Promise.all([get(route), render && get(`${route}/${this.#view}`)]);
      if (asked === this.#asked)
        this.#show(session, render ? render(/** @type {never} */ (reading)) : progress(session));
    } catch (error) {
      const unreachable = error instanceof TypeError;
      if (asked !== this.#asked || (unreachable && this.#root.firstChild)) return;
      const reason = unreachable ? "The daemon does not answer." : /** @type {Error} */ (error).message;
      this.#root.replaceChildren(
        el("header", {}, el("h2", {}, "Not available"), closer()),
        el("p.callout", {}, reason),
      );
    }
  }

  /** @param {Session} session @param {(HTMLElement | false)[]} body */
  #show(session, body) {
    for (const button of this.#tabs.querySelectorAll("button"))
      button.setAttribute("aria-pressed", String(button.dataset.view === this.#view));
    const parts = [header(session), now(session), this.#tabs, ...body];
    const shown = [...this.#root.children];
    const kept = parts.flatMap((part) => (part ? [shown.find((old) => old.isEqualNode(part)) ?? part] : []));
    const scroll = this.#root.scrollTop;
    arrange(this.#root, kept);
    this.#root.scrollTop = scroll;
    this.#flowWatcher.disconnect();
    if (this.#view !== "progress") this.#root.classList.add("flow-out-of-view");
    for (const part of kept) if (part.classList.contains("flow")) this.#flowWatcher.observe(part);
  }
}
