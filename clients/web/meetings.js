// What a session's work has in common with another's, or with the default branch.

/** @import { Meeting, Overlap } from "../wire" */
import { link } from "./address.js";
import { el, section } from "./dom.js";

/** @param {string} title @param {string} text */
function side(title, text) {
  return el("figure", {}, el("figcaption", {}, title), el("pre", {}, text || el("i", {}, "(removed)")));
}

/** @param {Overlap} file @param {string} other */
function conflict({ path, why, clashes }, other) {
  const pairs = clashes.map(({ line, text, other_line, other_text }) =>
    el("div.clash", {}, side(`Here, line ${line}`, text), side(`In ${other}, line ${other_line}`, other_text)),
  );
  return el("div.conflict", {}, el("p", {}, el("code", {}, path), " ", el("span.source", {}, why)), ...pairs);
}

/** @param {string} title @param {string[]} paths */
function named(title, paths) {
  const items = paths.map((path) => el("li", {}, el("code", {}, path)));
  return paths.length > 0 && el("div.overlap", {}, el("p", {}, title), el("ul", {}, ...items));
}

/** @param {Meeting} found */
function meeting({ name, session, files, shared }) {
  const conflicts = files.filter((file) => file.conflicts);
  const paths = (/** @type {boolean | null} */ outcome) =>
    files.filter((file) => file.conflicts === outcome).map((file) => file.path);
  const verb = conflicts.length ? "Conflicts with " : shared.length ? "Shares a checkout with " : "Overlaps with ";
  return el(
    "div.meeting",
    {},
    el("h4", {}, verb, session ? el("a", { href: link({ id: session, tab: "" }) }, name) : name),
    ...conflicts.map((file) => conflict(file, name)),
    named("Both have uncommitted edits, so one may overwrite or commit the other's", shared),
    named("Both changed, and git may not merge", paths(null)),
    named("Both changed, and git would merge", paths(false)),
  );
}

/** @param {Meeting[]} found */
export function meetings(found) {
  return found.length > 0 && section("Other work", ...found.map(meeting));
}
