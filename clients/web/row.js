// One session's row, and the group that it belongs in.

/** @import { Flag, Review, Session } from "../wire" */
import { age, el, spoken } from "./dom.js";
import { bar, goalText, nowText, word } from "./flow.js";

/** @type {Record<string, string>} */
const RESULTS = { "✓": "passed", "✗": "failed" };

/** An older row has no review, so its flow must do. @param {Session} session @returns {Review["group"]} */
export function groupOf({ review, folded, flow }) {
  if (review) return review.group;
  if (folded) return "done";
  return flow.stopped_on_failure ? "fix" : "review";
}

/** @param {Session} session */
function reviewLine({ review, flow }) {
  const landing = flow.has_work && flow.landed !== null ? [flow.landed ? "landed" : "not landed"] : [];
  const parts = review ? review.line.split(" · ").filter(Boolean) : landing;
  const facts = parts.map((part) => {
    const [mark, result] = [part.slice(-1), RESULTS[part.slice(-1)]];
    if (!result) return el("span", {}, part);
    return el(`span.${result}`, {}, part.slice(0, -1), el("span", { role: "img", "aria-label": result }, mark));
  });
  return facts.length > 0 && el("span.row-facts", {}, ...facts.flatMap((fact) => [" · ", fact]).slice(1));
}

/** @param {Flag} flag */
function flagLine({ text, is_grave: isGrave }) {
  return el(
    `span.row-flag.${isGrave ? "grave" : ""}`,
    {},
    el("b", {}, isGrave ? "Problem" : "Caution"),
    spoken(":"),
    " ",
    text,
  );
}

/** The agent's last words are left out where a flag doubts them, or no review has weighed them. @param {Session} session */
function said(session) {
  const { group, checks, flags, next } = session.review ?? {};
  // Nothing else in such a row would say what is to be fixed.
  if (group === "fix" && next && checks !== "failed" && !flags?.some((flag) => flag.is_grave)) return [`Next: ${next}`];
  const isDoubted = flags?.some(({ kind }) => kind === "unproven_claim") ?? true;
  return isDoubted && !session.needs && session.status !== "working" ? [] : nowText(session);
}

/** @param {Session} session */
export function cells(session) {
  const { status_mark: mark, status_label: status, project, branch, agent } = session;
  const names = Object.entries({ project, branch, agent });
  const origin = names.map(([kind, name]) => name && el(`span.${kind}`, { title: name }, name));
  return [
    el("span.mark", { role: "img", "aria-label": status, title: status }, mark),
    el("span.goal", {}, session.headline || goalText(session)),
    el("span.flow", {}, bar(session), word(session)),
    el("span.since", {}, age(session.since)),
    el("span.now", {}, ...said(session)),
    el("span.row-flags", {}, ...(session.review?.flags ?? []).map(flagLine)),
    el("span.row-foot", {}, reviewLine(session), el("span.origin", {}, ...origin)),
  ];
}
