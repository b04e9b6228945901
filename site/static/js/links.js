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
