// Inputs as a link's fragment. What a calculator remembers is stored in that same form.

import { ROOT } from "./site.js";

/** @typedef {import("./form.js").Inputs} Inputs */

/** @param {Inputs} inputs */
export function toFragment(inputs) {
  // Chat programs cut a link at a closing * and some readers take + literally, so neither is left bare.
  return new URLSearchParams(inputs).toString().replaceAll("+", "%20").replaceAll("*", "%2A");
}

/** @param {string} fragment @param {string[]} names the form's fields; any other is ignored @returns {Inputs} */
export function fromFragment(fragment, names) {
  return Object.fromEntries([...new URLSearchParams(fragment)].filter(([name]) => names.includes(name)));
}

/** Whether a link was cut off in the middle of an escape, or otherwise mangled. @param {string} fragment */
export function isDamaged(fragment) {
  try {
    decodeURIComponent(fragment);
    return false;
  } catch {
    return true;
  }
}

/** @param {string} calculator */
function key(calculator) {
  return `oddsmith ${new URL(ROOT).pathname} ${calculator}`;
}

/** @param {string} calculator @param {string} fragment */
export function remember(calculator, fragment) {
  try {
    localStorage.setItem(key(calculator), fragment);
  } catch {
    // Storage is blocked or full. The link still holds the inputs.
  }
}

/** @param {string} calculator */
export function recall(calculator) {
  try {
    return localStorage.getItem(key(calculator)) ?? "";
  } catch {
    return "";
  }
}

/** This page's address with another fragment. @param {string} fragment */
export function addressWith(fragment) {
  return new URL(`#${fragment}`, location.href).href;
}

// A new address keeps the browser busy, so it waits about as long as an answer takes. Nobody is quicker to leave.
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
