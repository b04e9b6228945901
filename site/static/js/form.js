// A form as a map of names to strings, and the buttons that edit it.

import { around, find } from "./site.js";

/** @typedef {Record<string, string>} Inputs @typedef {HTMLInputElement | HTMLTextAreaElement} Control */

const YES = ["1", "true", "yes", "y", "on"];
const NO = ["", "0", "false", "no", "n", "off"];

/** @param {HTMLElement} form @returns {Control[]} */
function controls(form) {
  return [...form.querySelectorAll(/** @type {"input"} */ ("input[name], textarea[name]"))];
}

/** @param {Control} control @returns {control is HTMLInputElement & {type: "radio" | "checkbox"}} */
function isTicked(control) {
  return control.type === "radio" || control.type === "checkbox";
}

/** @param {HTMLElement} form @param {"now" | "at first"} when */
export function readForm(form, when = "now") {
  /** @type {Inputs} */
  const inputs = {};
  for (const control of controls(form)) {
    if (!isTicked(control)) inputs[control.name] = when === "now" ? control.value : control.defaultValue;
    else if (when === "now" ? control.checked : control.defaultChecked) inputs[control.name] = control.value;
    else inputs[control.name] ??= "";
  }
  return inputs;
}

/** What a link must hold: the required fields, and any other that is not at its default. @param {HTMLElement} form */
export function linkedInputs(form) {
  const defaults = readForm(form, "at first");
  const linked = Object.entries(readForm(form)).filter(
    ([name, value]) => value !== defaults[name] || form.querySelector(`[data-required] [name="${name}"]`),
  );
  return Object.fromEntries(linked);
}

/**
 * Missing fields take their defaults.
 * @param {HTMLElement} form @param {Inputs} inputs @returns {string[]} the fields whose values are not on offer
 */
export function writeForm(form, inputs) {
  const refused = [];
  for (const [name, initial] of Object.entries(readForm(form, "at first"))) {
    if (!setField(form, name, inputs[name] ?? initial)) {
      setField(form, name, initial);
      refused.push(name);
    }
    if (readForm(form)[name] !== initial) unfold(find(`[name="${name}"]`, form));
  }
  return refused;
}

/** @param {HTMLElement} form @param {string} name @param {string} value @returns {boolean} whether it is on offer */
export function setField(form, name, value) {
  const word = value.trim().toLowerCase();
  let offered = false;
  for (const control of controls(form).filter((each) => each.name === name)) {
    if (isTicked(control)) {
      control.checked = control.type === "radio" ? control.value === word : YES.includes(word);
      offered ||= control.checked || (control.type === "checkbox" && NO.includes(word));
    } else {
      control.value = value;
      offered = true;
    }
  }
  return offered;
}

/** @param {Element} element */
export function unfold(element) {
  element.closest("details")?.setAttribute("open", "");
}

/** The steppers, the arrow keys that do the same, and the buttons that add a die. @param {HTMLElement} form */
export function wireButtons(form) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", (event) => {
    const button = around(event, "[data-step], [data-append]");
    const input = button?.closest(".field")?.querySelector("input");
    if (!button || !input) return;
    if (button.dataset.step) step(input, Number(button.dataset.step));
    else edit(input, `${input.value} ${button.dataset.append}`.trim());
  });
  form.addEventListener("keydown", (event) => {
    const input = around(event, ".stepper input");
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by || !(input instanceof HTMLInputElement)) return;
    event.preventDefault();
    step(input, by);
  });
}

/** @param {HTMLInputElement} input @param {number} by */
function step(input, by) {
  const typed = input.value.normalize("NFKC").replace(/[−–—]/, "-").replace(/[\s,]/g, "");
  const next = Number(typed) + by;
  if (!Number.isSafeInteger(next)) return;
  const least = Number(input.dataset.least ?? -Infinity);
  const clears = next < least && by < 0 && "optional" in input.dataset;
  edit(input, clears ? "" : String(Math.max(next, least)));
}

/** @param {HTMLInputElement} input @param {string} value */
function edit(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}
