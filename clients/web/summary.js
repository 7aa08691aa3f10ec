// The first tab of Details: the verdict and the next step, then what they rest on.

/** @import { FailedCheck, Flag, Review, Session } from "../wire" */
import { commands } from "./commands.js";
import { el, section } from "./dom.js";
import { capitalised } from "./flow.js";
import { meetings } from "./meetings.js";
import { clue, goal, lists, progress } from "./progress.js";

const GROUPS = { answer: "To answer", fix: "To fix", review: "To review", wait: "Nothing to do yet", done: "Done" };
const REQUESTS = { permission: "Allow", plan: "Approve this plan", question: "Question", error: "Error" };

/** @param {Flag} flag */
function flagItem({ text, is_grave, evidence = [] }) {
  const sign = el(
    "span.flag-sign",
    { role: "img", "aria-label": is_grave ? "Problem" : "Caution" },
    is_grave ? "✗" : "⚠",
  );
  const clues = evidence.length > 0 && el("ul.evidence", {}, ...evidence.map(clue));
  return el("li", { "data-grave": String(is_grave) }, sign, el("span", {}, text), clues);
}

/** @param {Review} review */
function verdict({ group, verdict, line, next, flags }) {
  return el(
    "section.verdict",
    { "aria-label": "Verdict", "data-group": group },
    el("p.ruling", {}, el("strong", {}, GROUPS[group]), verdict && el("span.source", {}, `Audit says ${verdict}`)),
    next && el("p.next-step", {}, el("b", {}, "Next: "), next),
    line && el("p.facts", {}, line),
    flags.length > 0 && el("ul.raised", {}, ...flags.map(flagItem)),
  );
}

/** What waits for the person, whole, or else what the session does now. @param {Session} session */
function now({ needs, now, flow, details, status }) {
  if (!needs) {
    const isInReply = details?.reply && (status === "finished" || status === "ended");
    return now && !isInReply && el("p.callout", {}, flow.waiting_on && "Waiting on: ", now);
  }
  const options = (details?.options ?? []).map((option) => el("li", {}, option));
  return el(
    "div.callout.needs",
    {},
    el("h3", {}, `${REQUESTS[needs.kind] ?? capitalised(needs.kind)} `),
    el(needs.kind === "permission" ? "pre.request" : "p.request.prose", {}, details?.request || needs.text || now),
    options.length > 0 && el("ul.options", { "aria-label": "Options" }, ...options),
  );
}

/** @param {FailedCheck} check */
function failure({ label, tests, output }) {
  const names = tests.map((test) => el("li", {}, el("code", {}, test)));
  return el(
    "div.failure",
    {},
    el("h4", {}, `${label} failed`),
    names.length > 0 && el("ul", { "aria-label": "Failing tests" }, ...names),
    output && el("pre", {}, output),
  );
}

/** @param {Session} session */
export function summary(session) {
  const { reply, failures = [], meetings: others = [] } = session.details ?? {};
  return [
    session.review && verdict(session.review),
    now(session),
    goal(session),
    failures.length > 0 && section("Failed checks", ...failures.map(failure)),
    meetings(others),
    reply && section("Last reply", el("p.reply.prose", {}, reply)),
    progress(session),
    commands(session),
    ...lists(session),
  ];
}
