// How far a session has got: its goal, its steps, its timeline and its facts.

/** @import { Evidence, Moment, Session, Step } from "../wire" */
import { clock, el, section, terms } from "./dom.js";
import { bar, capitalised, goalText, segment, stepLabel, word } from "./flow.js";

const DATE = new Intl.DateTimeFormat([], { dateStyle: "full" });
const SOURCES = { brief: "from the brief", issue: "from the issue", plan: "from the plan doc", prompt: "as asked" };
/** @type {Record<string, string>} */
const RESULTS = { passed: "✓", failed: "✕", unknown: "?", running: "…" };

/** @param {Evidence} evidence */
export function clue({ text, file, line, commit }) {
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
export function goal(session) {
  const items = (session.goal?.done_when ?? []).map(({ text, done }) => {
    const box = el("span.box", { role: "img", "aria-label": done ? "done" : "open" }, done && "✓");
    return el(`li.${done ? "ticked" : ""}`, {}, box, text);
  });
  return el(
    "section",
    { "aria-label": "Goal" },
    el("p.goal", {}, goalText(session), " ", session.goal && el("small", {}, SOURCES[session.goal.source])),
    session.latest_prompt && el("p.latest", {}, `Latest: ${session.latest_prompt}`),
    items.length > 0 && el("h3.minor", {}, "Done when"),
    items.length > 0 && el("ul.done-when", {}, ...items),
  );
}

/** @param {Session} session */
export function progress(session) {
  const steps = el("ol.steps", {}, ...session.flow.steps.map(stepItem));
  return section("Progress", el("p.flow", {}, bar(session), word(session)), steps);
}

/** Newest first, under each day's date. @param {Moment[]} moments */
function timeline(moments) {
  let day = "";
  const items = moments.toReversed().flatMap(({ at, step, text, result }) => {
    const sign = el("span", { "aria-hidden": "true" }, ` ${RESULTS[result ?? ""] ?? ""}`);
    const item = el("li.moment", {}, clock(at), el("span.name", {}, capitalised(step), sign), el("span", {}, text));
    const date = at ? DATE.format(new Date(at)) : day;
    if (date === day) return [item];
    day = date;
    return [el("li.date", {}, date), item];
  });
  return section("Timeline", el("ol.timeline", {}, ...items));
}

/** @param {Session} session */
export function lists({ subagents, details, context, checkout, id }) {
  const helpers = subagents.map((one) => el("li", {}, one.label || one.id, el("span.source", {}, one.state)));
  const background = (details?.background ?? []).map((text) => el("li", {}, el("code", {}, text)));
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
    details && details.timeline.length > 0 && timeline(details.timeline),
    section("About", terms(facts)),
  ];
}
