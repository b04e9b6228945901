// Where the site's files are, and small helpers for its pages.

const settings = document.documentElement.dataset;

export const ROOT = new URL(settings.root ?? "./", location.href).href;
/** How many bytes Python needs, for the progress bar. */
export const DOWNLOAD = Number(settings.download);
/** How long a wait may be before the page says that it is working. */
export const SLOW_MS = 250;

const LONGEST_LABEL = 44;

/** Text cut to fit on a button. @param {string} text */
export function shortened(text) {
  const characters = [...text.replace(/\s+/g, " ").trim()];
  return characters.slice(0, LONGEST_LABEL).join("") + (characters.length > LONGEST_LABEL ? "…" : "");
}

/** An element that the templates are sure to hold. @param {string} selector @param {ParentNode} within */
export function find(selector, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/** The nearest element of some kind at or around an event's target. @param {Event} event @param {string} selector */
export function around(event, selector) {
  const element = event.target instanceof Element ? event.target.closest(selector) : null;
  return element instanceof HTMLElement ? element : null;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
export function make(tag, properties) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  return element;
}
