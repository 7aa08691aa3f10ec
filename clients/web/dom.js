// Building elements. Strings only ever become text nodes, so transcript text cannot become markup.

/** @typedef {Node | string | null | false | undefined} Child */

/**
 * @param {string} selector a tag name and its classes, as in `span.bar.wide`
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Put these children in this order, moving as few as possible, so that focus and selected text survive.
 * @param {Element} parent @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  children.forEach((child, index) => {
    if (next !== child && next?.nextElementSibling === child && children[index + 1] !== next) {
      next.remove(); // it has moved down, and is put back in its turn
      next = child;
    }
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  });
}

/** @type {[number, string][]} */
const UNITS = [
  [86400, "d"],
  [3600, "h"],
  [60, "m"],
];

/** @param {number} seconds */
export function duration(seconds) {
  const [size, unit] = UNITS.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.max(0, Math.floor(seconds / size))}${unit}`;
}

/** @param {string} time */
function ago(time) {
  return duration((Date.now() - Date.parse(time)) / 1000);
}

/** How long ago, kept current by `tick`. @param {string | null} time */
export function age(time) {
  return time ? el("time.age", { datetime: time, title: new Date(time).toLocaleString() }, ago(time)) : null;
}

export function tick() {
  for (const element of document.querySelectorAll("time.age"))
    setText(element, ago(element.getAttribute("datetime") ?? ""));
}

/** @param {string | null} time */
export function clock(time) {
  const text = time
    ? new Date(time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" })
    : "";
  return el("time.clock", time ? { datetime: time, title: new Date(time).toLocaleString() } : {}, text);
}

/** @param {string} title @param {(Node | null | false | "")[]} children */
export function section(title, ...children) {
  return el("section", { "aria-label": title }, el("h3", {}, title), ...children);
}

/** Those with no text are left out. @param {Record<string, string | null | undefined>} facts */
export function terms(facts) {
  const pairs = Object.entries(facts).flatMap(([name, text]) => (text ? [el("dt", {}, name), el("dd", {}, text)] : []));
  return el("dl", {}, ...pairs);
}

/** Words for a screen reader alone. @param {string} text */
export function spoken(text) {
  return el("span.spoken", {}, text);
}
