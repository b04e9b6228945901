// The buttons under a table, which uncover its other rows and its long fractions.

import { around } from "./site.js";
import { holdSteady } from "./steady.js";

export class Tables {
  /** The ids of the buttons that are pressed, so that a new answer can be uncovered alike. @type {Set<string>} */
  #pressed = new Set();

  /** @param {HTMLElement} report @param {HTMLElement} form */
  constructor(report, form) {
    this.report = report;
    report.addEventListener("click", (event) => {
      const button = around(event, "[data-show]");
      if (!button) return;
      const closes = this.#pressed.delete(button.id);
      if (!closes) this.#pressed.add(button.id);
      // Rows come and go above the button too. On opening, the last one in view stays, and the others follow it.
      const shown = [...(button.parentElement?.querySelectorAll("tbody tr:not([data-extra])") ?? [])];
      holdSteady(form, () => this.show(), closes ? button : shown.at(-1));
    });
  }

  show() {
    for (const button of this.report.querySelectorAll("[data-show]")) {
      const pressed = this.#pressed.has(button.id);
      button.setAttribute("aria-expanded", String(pressed));
      button.parentElement?.toggleAttribute(`data-all-${button.getAttribute("data-show")}`, pressed);
    }
  }

  /** Tables stay as they are through edits, but a link asks a new question. */
  reset() {
    this.#pressed.clear();
    this.show();
    for (const table of this.report.querySelectorAll(".table")) table.scrollLeft = 0;
  }
}
