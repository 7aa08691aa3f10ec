// The commands that lead back to a session, to copy into a terminal.

/** @import { Session } from "../wire" */
import { el, section } from "./dom.js";

/** A word for sh, zsh and fish alike. Fish reads a backslash within quotes, so that goes outside them. @param {string} word */
function quoted(word) {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

/** @param {string} verb @param {string} id */
function command(verb, id) {
  const text = `slatectl ${verb} ${id.startsWith("-") ? "-- " : ""}${quoted(id)}`;
  const button = el("button.copy", { type: "button", "aria-label": `Copy the command to ${verb}` }, "Copy");
  return el("li", {}, el("code", {}, text), el("span.source", { role: "status" }), button);
}

/** Only what can work: a session that runs is not resumed, and one that has gone has no pane. @param {Session} session */
export function commands({ id, live, status }) {
  const items = [live !== false && status !== "ended" && command("jump", id), live !== true && command("resume", id)];
  return items.some(Boolean) && section("In a terminal", el("ul.commands", {}, ...items));
}

/** @param {Event} event */
export async function copyOnClick({ target }) {
  if (!(target instanceof Element && target.matches(".copy") && target.parentElement)) return;
  const [code, status] = target.parentElement.children;
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    status.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(code);
    status.textContent = "Selected, not copied";
  }
  setTimeout(() => status.replaceChildren(), 3000);
}
