// Updating elements where they stand, so that focus, scroll and selected text survive.

/** A link to one session never becomes a link to another. @param {Node} node */
function kindOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.localName} ${node.classList[0]} ${node.ariaLabel} ${node.getAttribute("data-id")}`;
}

/** @param {Node} old @param {Node} wanted */
function update(old, wanted) {
  if (old.isEqualNode(wanted)) return;
  if (old instanceof Element && wanted instanceof Element) {
    for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of wanted.attributes) {
      if (old.getAttribute(name) === value) continue;
      // The page's policy refuses a style that is set as an attribute.
      if (name === "style" && old instanceof HTMLElement) old.style.cssText = value;
      else old.setAttribute(name, value);
    }
    morph(old, [...wanted.childNodes]);
  } else old.nodeValue = wanted.nodeValue;
}

/**
 * Make a parent's children look like these. Old nodes are kept, so listen for events on the parent.
 * @param {Element} parent @param {import("./dom.js").Child[]} children
 */
export function morph(parent, children) {
  const wanted = children.flatMap((child) => (child ? [typeof child === "string" ? new Text(child) : child] : []));
  // The unchanged end is set aside first, so that a list can grow at either end.
  const old = [...parent.childNodes];
  /** @type {Node | null} */
  let end = null;
  while (old.at(-1)?.isEqualNode(wanted.at(-1) ?? null)) {
    end = old.pop() ?? null;
    wanted.pop();
  }
  for (const node of wanted) {
    const kind = kindOf(node);
    const index = old.findIndex((one) => kindOf(one) === kind);
    if (index < 0) parent.insertBefore(node, old[0] ?? end);
    else {
      for (const skipped of old.splice(0, index)) skipped.remove();
      update(/** @type {Node} */ (old.shift()), node);
    }
  }
  for (const node of old) node.remove();
}
