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
      // Without its rows the table would end up far above the screen.
      if (closes) holdSteady(form, () => this.show());
      else this.show();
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
