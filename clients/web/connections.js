// A browser gives all tabs together six connections to the daemon. One is the stream's, and one stays free for the
// page's own files. Requests take turns at the rest, and those that read every session cannot take them all.

const LANES = { quick: 2, slow: 2 };

let waking = new AbortController();
document.addEventListener("freeze", () => waking.abort());
document.addEventListener("resume", () => {
  waking = new AbortController();
});

/** Aborts when the browser freezes this tab, which could not give back what it holds afterwards. */
export function whileAwake() {
  return waking.signal;
}

/**
 * Do `work` once a connection is free in any tab.
 * @template Result
 * @param {keyof LANES} lane @param {AbortSignal} signal @param {() => Promise<Result>} work @returns {Promise<Result>}
 */
export function inTurn(lane, signal, work) {
  const served = new AbortController();
  const waiting = { signal: AbortSignal.any([signal, served.signal]) };
  return new Promise((resolve, reject) => {
    const take = () => {
      if (served.signal.aborted) return;
      served.abort();
      return work().then(resolve, reject);
    };
    for (let number = 0; number < LANES[lane]; number++)
      navigator.locks.request(`${lane}-${number}`, waiting, take).catch((why) => served.signal.aborted || reject(why));
  });
}
