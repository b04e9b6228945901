// The AnyDice editor: a plain textarea, with line numbers beside it and the error's place marked behind it.

import { find, make } from "./site.js";

export class Editor {
  /** How long typing must pause before the program runs, in milliseconds. */
  pause = 450;

  /** @param {HTMLElement} main @param {() => void} run */
  constructor(main, run) {
    this.text = /** @type {HTMLTextAreaElement} */ (find(".editor textarea", main));
    this.numbers = find(".editor .numbers", main);
    this.backdrop = find(".editor .backdrop", main);
    find("[data-run]", main).addEventListener("click", run);
    this.text.addEventListener("scroll", () => this.#follow());
    this.text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      run();
    });
  }

  refresh() {
    this.mark(undefined);
  }

  /** @param {import("./engine.js").Refusal | undefined} refusal */
  mark(refusal) {
    const program = this.text.value;
    const numbers = program.split("\n").map((_, index) => `${index + 1}\n`);
    this.numbers.replaceChildren(numbers.join(""));
    this.backdrop.replaceChildren();
    if (refusal?.start !== undefined) {
      const before = program.slice(0, refusal.start);
      const line = before.split("\n").length - 1;
      const fault = make("mark", { textContent: program.slice(refusal.start, refusal.stop) || " " });
      this.backdrop.append(before, fault, program.slice(refusal.stop));
      const number = make("mark", { textContent: numbers[line] });
      this.numbers.replaceChildren(numbers.slice(0, line).join(""), number, numbers.slice(line + 1).join(""));
      if (document.activeElement !== this.text) this.text.scrollTop = fault.offsetTop - this.text.clientHeight / 2;
    }
    this.#follow();
  }

  #follow() {
    this.numbers.style.translate = `0 ${-this.text.scrollTop}px`;
    this.backdrop.style.translate = `${-this.text.scrollLeft}px ${-this.text.scrollTop}px`;
  }
}
