// An unseen copy of a textarea's text, laid out alike behind it. It marks an error's place, and can set the height.

import { find, make } from "./site.js";

// These choose only how tall the field may grow.
const SENTENCE = /\p{L}{2}( \p{L}{2,}){2}/u;
const FORMULA = /[=#]|[<>] *\d|\d\.\.\d/;

export class Backdrop {
  /** @param {HTMLElement} form */
  constructor(form) {
    this.text = /** @type {HTMLTextAreaElement} */ (find("textarea", form));
    this.copy = find(".backdrop", form);
    this.text.addEventListener("scroll", () => this.follow());
  }

  /** Copy the text, and mark the refusal's place if it has one. @param {import("./engine.js").Refusal} [refusal] */
  show(refusal) {
    const { value } = this.text;
    this.text.parentElement?.toggleAttribute("data-several-lines", value.includes("\n"));
    this.text.parentElement?.toggleAttribute("data-prose", SENTENCE.test(value) && !FORMULA.test(value));
    // An empty last line has a height only if it too ends in a line break.
    if (refusal?.start === undefined) this.copy.replaceChildren(value, "\n");
    else {
      const fault = make("mark", { textContent: value.slice(refusal.start, refusal.stop) });
      this.copy.replaceChildren(value.slice(0, refusal.start), fault, value.slice(refusal.stop), "\n");
    }
    this.follow();
  }

  /** Scroll the text to the marked place, if there is one. */
  revealFault() {
    const fault = this.copy.querySelector("mark");
    if (!fault) return;
    const { clientWidth, clientHeight } = this.text;
    const isNearStart = fault.offsetLeft + fault.offsetWidth < clientWidth;
    this.text.scrollTo(isNearStart ? 0 : fault.offsetLeft - clientWidth / 3, fault.offsetTop - clientHeight / 2);
    this.follow();
  }

  follow() {
    this.copy.style.translate = `${-this.text.scrollLeft}px ${-this.text.scrollTop}px`;
  }
}
