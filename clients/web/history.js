// Sessions from beyond the default list: all the older ones, or those that a search finds.

/** @import { Health, SessionList } from "../wire" */
import { get, keepFresh, reasonOf } from "./daemon.js";

const TYPING = 250; // a search waits this long for the next key
const PROGRESS_EVERY = 400;

export class History {
  /** The answer, once there is one. @type {SessionList | null} */
  list = null;
  fault = "";
  /** Until then, how many sessions the daemon has read, and of how many. @type {number[] | null} */
  progress = null;
  /** @type {string | null} */
  #route = null;
  #stopper = new AbortController();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get isLoading() {
    return this.#route !== null && !this.list && !this.fault;
  }

  /** Whatever was asked before is cancelled. @param {string} words @param {boolean} wantsOlder */
  ask(words, wantsOlder) {
    const older = wantsOlder ? "/v1/sessions?all=1" : null;
    const route = words ? `/v1/find?${new URLSearchParams({ words })}` : older;
    if (route === this.#route) return;
    this.#stopper.abort();
    this.#stopper = new AbortController();
    [this.#route, this.list, this.fault, this.progress] = [route, null, "", null];
    const { signal } = this.#stopper;
    if (route) setTimeout(() => signal.aborted || this.#follow(route, signal), words ? TYPING : 0);
  }

  /** @param {string} route @param {AbortSignal} signal */
  async #follow(route, signal) {
    /** @param {SessionList | null} list @param {string} fault */
    const settle = (list, fault) => {
      [this.list, this.fault] = [list, fault];
      this.#onChange();
    };
    const { stop } = keepFresh(
      route,
      (/** @type {SessionList} */ list) => settle(list, ""),
      (fault) => settle(this.list, reasonOf(fault)),
    );
    signal.addEventListener("abort", stop);
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, PROGRESS_EVERY));
      if (signal.aborted || !this.isLoading) return;
      /** @type {Health | null} */
      const health = await get("/v1/health", { signal }).catch(() => null); // the answer itself will tell the fault
      if (signal.aborted) return;
      this.progress = health?.loading ?? this.progress;
      this.#onChange();
    }
  }
}
