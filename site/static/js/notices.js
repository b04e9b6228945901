// Messages about the site itself, and what screen readers are told.

import { find, make } from "./site.js";

const BRIEF_MS = 2500;
const QUIET_MS = 700;
let speaking = 0;

/**
 * Show a message in place of the last one on the same subject, until it is dismissed.
 * @param {string} subject @param {string} message @param {{label: string, run: () => void}} [action]
 */
export function notify(subject, message, action) {
  const notice = show(subject, message);
  if (action) notice.append(make("button", { className: "tool", textContent: action.label, onclick: action.run }));
  notice.append(make("button", { className: "tool", textContent: "Dismiss", onclick: () => notice.remove() }));
}

/** @param {string} message */
export function confirmBriefly(message) {
  const notice = show("brief", message);
  setTimeout(() => notice.remove(), BRIEF_MS);
}

/** @param {string} subject */
export function withdraw(subject) {
  document.getElementById(`notice-${subject}`)?.remove();
}

/** Say something once the typing pauses. @param {string} words */
export function speak(words) {
  clearTimeout(speaking);
  speaking = setTimeout(() => find("#spoken").replaceChildren(words), QUIET_MS);
}

/** @param {string} subject @param {string} message */
function show(subject, message) {
  withdraw(subject);
  const notice = make("p", { id: `notice-${subject}`, className: "notice" });
  notice.append(make("span", { textContent: message }));
  find("#notices").append(notice);
  return notice;
}
