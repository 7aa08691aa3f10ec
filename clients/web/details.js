// One session's pane: its header and tabs, and keeping the tab in view fresh.

/** @import { Diff, Session } from "../wire" */
/** @import { Child } from "./dom.js" */
import { link } from "./address.js";
import { copyOnClick } from "./commands.js";
import { keepFresh, SignedOut } from "./daemon.js";
import { DiffView } from "./diff.js";
import { age, el } from "./dom.js";
import { capitalised, headerWord } from "./flow.js";
import { morph } from "./morph.js";
import { READINGS } from "./readings.js";
import { summary } from "./summary.js";

const TABS = ["summary", "diff", ...Object.keys(READINGS)];

function closer() {
  return el("a.close", { href: link({ id: null }), "aria-label": "Close details" }, "✕");
}

/** @param {string} current */
function tabs(current) {
  const links = TABS.map((tab) => {
    const anchor = el("a", { href: link({ tab: tab === TABS[0] ? "" : tab }), "data-view": tab }, capitalised(tab));
    anchor.ariaCurrent = tab === current ? "page" : null;
    return anchor;
  });
  return el("nav.tabs", { "aria-label": "Session" }, ...links);
}

/** @param {Session} session @param {string} tab */
function header(session, tab) {
  const state = el(
    "span.state",
    {},
    el("span.mark", { "aria-hidden": "true" }, session.status_mark),
    session.status_label,
  );
  const title = el(
    "h2",
    { "data-status": session.status },
    state,
    el("span.header-word", {}, ` · ${headerWord(session)}`),
  );
  const origin = [session.project, session.branch, session.agent].filter(Boolean).join(" · ");
  const subject = session.headline && el("p.subject", {}, session.headline);
  return [title, age(session.since), closer(), subject, el("p", {}, origin), tabs(tab)];
}

/** @param {Error} fault */
function reason(fault) {
  if (fault instanceof SignedOut) {
    return el("p.callout", {}, "This browser is not signed in. Run ", el("code", {}, "slatectl open"), ".");
  }
  return el("p.callout", {}, fault instanceof TypeError ? "The daemon does not answer." : fault.message);
}

export class Details {
  /** @type {string | null} */
  #id = null;
  #tab = "";
  #isTurn = false;
  /** @type {DiffView | null} */
  #diff = null;
  /** @type {Session | null} */
  #session = null;
  /** @type {Error | null} */
  #fault = null;
  /** @type {ReturnType<typeof keepFresh> | undefined} */
  #sessionFeed;
  /** @type {ReturnType<typeof keepFresh> | undefined} */
  #tabFeed;
  #root;
  #header = el("header");
  #trouble = el("div", { role: "status" });
  #body = el("div");
  #flowWatcher;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.append(this.#header, this.#trouble, this.#body);
    root.addEventListener("click", copyOnClick);
    // The flow shows once: the header takes the word up only when Progress is out of view.
    this.#flowWatcher = new IntersectionObserver(
      (entries) => root.classList.toggle("flow-out-of-view", !entries.at(-1)?.isIntersecting),
      { root, rootMargin: "-100px 0px 0px 0px" },
    );
    new ResizeObserver(() => root.style.setProperty("--header", `${this.#header.offsetHeight}px`)).observe(
      this.#header,
    );
  }

  /** @param {string | null} id @param {string} wanted a tab's name; any other opens the first @param {boolean} isTurn */
  open(id, wanted, isTurn) {
    const tab = TABS.includes(wanted) ? wanted : TABS[0];
    const [isNewSession, isNewTab, isNewScope] = [id !== this.#id, tab !== this.#tab, isTurn !== this.#isTurn];
    [this.#id, this.#tab, this.#isTurn] = [id, tab, isTurn];
    this.#root.hidden = id === null;
    this.#root.dataset.tab = tab;
    if (isNewSession) this.#followSession();
    if (isNewSession || isNewTab) this.#followTab();
    else if (isNewScope) this.#followDiff();
    this.#draw(); // its links carry the rest of the address
  }

  get #route() {
    return `/v1/sessions/${encodeURIComponent(this.#id ?? "")}`;
  }

  #followSession() {
    this.#sessionFeed?.stop();
    [this.#session, this.#fault] = [null, null];
    if (this.#id === null) return;
    const show = (/** @type {Session | null} */ session, /** @type {Error | null} */ fault = null) => {
      [this.#session, this.#fault] = [session, fault];
      this.#draw();
    };
    // While the daemon is away, the page's banner says that what is shown may be out of date.
    this.#sessionFeed = keepFresh(this.#route, show, (fault) =>
      show(fault instanceof TypeError ? this.#session : null, fault),
    );
  }

  #followTab() {
    this.#tabFeed?.stop();
    this.#diff = null;
    this.#body.replaceChildren();
    this.#body.ariaBusy = null;
    this.#trouble.replaceChildren();
    this.#root.scrollTop = 0;
    this.#flowWatcher.disconnect();
    this.#root.classList.add("flow-out-of-view");
    if (this.#id === null) return;
    const reading = READINGS[this.#tab];
    if (reading) this.#follow(this.#tab, (/** @type {never} */ answer) => morph(this.#body, reading(answer)));
    if (this.#tab === "diff") {
      this.#diff = new DiffView(this.#root);
      this.#body.append(this.#diff.element);
      this.#followDiff();
    }
  }

  #followDiff() {
    const view = this.#diff;
    view?.setTurn(this.#isTurn);
    if (view) this.#follow(this.#isTurn ? "diff?turn=1" : "diff", (/** @type {Diff} */ diff) => view.show(diff));
  }

  /** @template Answer @param {string} part @param {(answer: Answer) => void} show */
  #follow(part, show) {
    this.#tabFeed?.stop();
    this.#body.ariaBusy = "true";
    const settle = (/** @type {Child} */ trouble) => {
      morph(this.#trouble, [trouble]);
      this.#body.ariaBusy = trouble ? "true" : null;
    };
    const onAnswer = (/** @type {Answer} */ answer) => {
      settle(null);
      show(answer);
    };
    this.#tabFeed = keepFresh(`${this.#route}/${part}`, onAnswer, (fault) => settle(reason(fault)));
  }

  #draw() {
    const [session, fault] = [this.#session, this.#fault];
    this.#trouble.hidden = this.#body.hidden = !session;
    if (!session) {
      morph(this.#header, [el("h2", {}, fault ? "Not available" : "Reading…"), closer(), fault && reason(fault)]);
      return;
    }
    morph(this.#header, header(session, this.#tab));
    if (this.#tab !== TABS[0]) return;
    morph(this.#body, summary(session));
    this.#flowWatcher.disconnect();
    for (const flow of this.#body.querySelectorAll(".flow")) this.#flowWatcher.observe(flow);
  }
}
