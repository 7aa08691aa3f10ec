// The address holds all that is in view, so that it can be reloaded, bookmarked and gone back to.

/**
 * @typedef {object} Address
 * @property {"list" | "today"} view what Details lie beside, and close to
 * @property {string | null} id the session in Details
 * @property {string} tab the tab of Details, or "" for the first
 * @property {boolean} turn whether the Diff tab shows this turn only
 * @property {boolean} older whether the list has the older sessions too
 * @property {string} q
 * @property {string} project
 * @property {string} agent
 */

/** @returns {Address} */
export function read() {
  const [, path, query] = /** @type {RegExpExecArray} */ (/^#?([^?]*)\??(.*)$/.exec(location.hash));
  const session = /^\/session\/(.+)$/.exec(path);
  const parameters = new URLSearchParams(query);
  const [tab, q, project, agent] = ["tab", "q", "project", "agent"].map((name) => parameters.get(name) ?? "");
  // Unlike decodeURIComponent, this does not throw at a stray percent sign.
  const id = session && new URLSearchParams(`id=${session[1]}`).get("id");
  return {
    view: path === "/today" || parameters.get("from") === "today" ? "today" : "list",
    id,
    tab,
    turn: parameters.get("turn") === "1",
    older: parameters.get("older") === "1",
    q,
    project,
    agent,
  };
}

/** The present address with these changes: `link({ tab: "audit" })`, `link({ id: null })`. @param {Partial<Address>} changes */
export function link(changes) {
  const { view, id, tab, turn, older, q, project, agent } = { ...read(), ...changes };
  const path = id ? `/session/${encodeURIComponent(id)}` : view === "today" ? "/today" : "/";
  const parameters = {
    tab: id ? tab : "",
    turn: id && tab === "diff" && turn ? "1" : "",
    older: older ? "1" : "",
    q,
    project,
    agent,
    from: id && view === "today" ? view : "",
  };
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return `#${path}${query && `?${query}`}`;
}
