// Writing a fragment into the address bar and the history.

/** This page's address with another fragment. @param {string} fragment */
export function addressWith(fragment) {
  return new URL(`#${fragment}`, location.href).href;
}

// A new address keeps the browser busy, so it waits about as long as an answer takes.
const SOON_MS = 80;
const RETRY_MS = 1000;

/** @type {(() => void) | undefined} */
let pending;
let timer = 0;

/** @param {string} fragment @param {"push" | "replace"} how */
export function setFragment(fragment, how) {
  pending = undefined;
  const address = addressWith(fragment);
  try {
    if (how === "push") history.pushState(null, "", address);
    else history.replaceState(null, "", address);
  } catch {
    // Given very many changes in a row, some browsers throw and others ignore them. Both are caught up with below.
  }
  if (location.href !== address) setFragmentSoon(fragment, how, RETRY_MS);
}

/** Unless the reader has gone elsewhere by then. @param {string} fragment @param {"push" | "replace"} how */
export function setFragmentSoon(fragment, how, delay = SOON_MS) {
  const from = location.href;
  pending = () => from === location.href && setFragment(fragment, how);
  clearTimeout(timer);
  timer = setTimeout(catchUp, delay);
}

function catchUp() {
  const change = pending;
  pending = undefined;
  change?.();
}

// A click may lead away, and on a busy page it is heard before any timer.
addEventListener("click", catchUp, { capture: true });
