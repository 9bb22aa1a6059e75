// Keeps a page's state in its URL, so that a reload, Back and a change of language restore it.

const MIN_INTERVAL_MS = 350; // Safari allows 100 history updates in 30 seconds

/** Return `updateUrl(isNewEntry)`, which writes `getHash()` to the URL. After a new entry, Back undoes the change. */
export function createUrlUpdater(getHash, signal) {
  let timer;
  let lastUpdateTime = -Infinity;
  let expectedHash = location.hash;
  const writeUrl = (method) => {
    clearTimeout(timer);
    timer = undefined;
    if (signal.aborted || location.hash !== expectedHash) return; // a navigation has begun
    history[method](null, "", getHash());
    [lastUpdateTime, expectedHash] = [performance.now(), location.hash];
  };
  // A click may leave the page, or render it again from the URL.
  addEventListener("click", () => timer && writeUrl("replaceState"), { signal, capture: true });
  return (isNewEntry = false) => {
    const delayMs = lastUpdateTime + MIN_INTERVAL_MS - performance.now();
    if (isNewEntry || delayMs <= 0) writeUrl(isNewEntry ? "pushState" : "replaceState");
    else timer ??= setTimeout(() => writeUrl("replaceState"), delayMs);
  };
}
