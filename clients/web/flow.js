// The status mark, the bar and the word, as the list and Details both draw them.

/** @import { Session, Step } from "../wire" */
import { el } from "./dom.js";

const STATES = { done: "done", current: "current", hollow: "skipped", ahead: "ahead" };

/** @param {string} word */
export function capitalised(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/** The word as a header has it, after the status. @param {Session} session */
export function headerWord({ flow }) {
  return flow.stopped_on_failure ? flow.word.toLowerCase() : flow.word;
}

/** @param {Step} step */
export function stepLabel(step) {
  return `${capitalised(step.id)} ${step.tone === "red" ? "failed" : STATES[step.state]}`;
}

/** @param {Step} step */
export function segment(step) {
  return el(`span.segment.${step.state}.${step.tone}`);
}

/** @param {Session} session */
export function bar({ flow, status }) {
  if (!flow.bar) return null;
  const label = { role: "img", "aria-label": flow.steps.map(stepLabel).join(", ") };
  return el(`span.bar.${status === "working" ? "breathing" : ""}`, label, ...flow.steps.map(segment));
}

/** @param {Session} session */
export function word({ flow }) {
  return el(`span.word.${flow.stopped_on_failure ? "failed" : ""}`, {}, flow.word);
}

/** @param {Session} session */
export function goalText(session) {
  return session.goal?.text || session.title || "Nothing asked yet";
}

/** What it needs or does. A command to approve is set apart, so that it is read as one. @param {Session} session */
export function nowText({ needs, now }) {
  return needs?.kind === "permission" && needs.text ? ["Allow ", el("code", {}, needs.text)] : [now];
}
