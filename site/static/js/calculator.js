// One calculator's page: keeps its form, its link and its answer in step.

import { addressWith, setFragment, setFragmentSoon } from "./address.js";
import { wireCharts } from "./charts.js";
import { Editor } from "./editor.js";
import { linkedInputs, readForm, setField, wireButtons, writeForm } from "./form.js";
import { fromFragment, isDamaged, recall, remember, toFragment } from "./links.js";
import { notify, withdraw } from "./notices.js";
import { wireSharing } from "./sharing.js";
import { around, find, SLOW_MS } from "./site.js";
import { View } from "./view.js";

// The turn seeds the sample roll, so each visit starts from another one.
let turns = Math.floor(Math.random() * 2 ** 48);

export class Calculator {
  #closed = new AbortController();
  /** @type {import("./engine.js").Request} */ #request;
  /** Whether the newest history entry is one that typing made, and may go on changing. */
  #typing = false;
  #waiting = false;
  #slow = 0;
  #pause = 0;

  /** @param {HTMLElement} main @param {import("./engine.js").Engine} engine */
  constructor(main, engine) {
    this.engine = engine;
    this.name = main.dataset.calculator ?? "";
    this.form = find("form", main);
    this.view = new View(main);
    this.editor = main.querySelector(".editor") ? new Editor(main, () => this.#solve()) : null;
    this.#request = { calculator: this.name, inputs: readForm(this.form, "at first"), turn: 0 };

    wireButtons(this.form);
    wireCharts(main);
    const link = () => addressWith(toFragment(linkedInputs(this.form)));
    wireSharing(main, link, engine, () => this.#request);
    this.form.addEventListener("input", () => this.#edited());
    main.addEventListener("click", (event) => this.#clicked(event));
    engine.addEventListener("change", () => this.#showActivity(), { signal: this.#closed.signal });

    // What was typed while the scripts were loading wins over the link.
    if (this.#changed()) this.#edited();
    else this.openLink();
  }

  /** Fill the form from the address, or failing that from memory. */
  openLink() {
    const fragment = location.hash.slice(1);
    const names = Object.keys(this.#request.inputs);
    const linked = fromFragment(fragment, names);
    const isLink = Object.keys(linked).length > 0 || fragment.includes("=");
    const refused = writeForm(this.form, isLink ? linked : fromFragment(recall(this.name), names));
    withdraw("link");
    if (isLink && refused.length) {
      notify(
        "link",
        `This link is damaged: its “${refused.join("” and “")}” could not be read, so the default is used.`,
      );
    } else if (isDamaged(fragment) || (fragment && !isLink)) {
      notify("link", "This link looks damaged. Check that the inputs are the ones you expect.");
    }
    this.#typing = false;
    this.view.rewindTables();
    this.#record("replace");
    this.#solve();
  }

  close() {
    this.#closed.abort();
    this.#forget();
    withdraw("link");
  }

  #changed() {
    return JSON.stringify(readForm(this.form)) !== JSON.stringify(this.#request.inputs);
  }

  #edited() {
    if (this.#typing) this.#record("replace", setFragmentSoon);
    else this.#record("push");
    this.#typing = true;
    if (!this.editor) return this.#solve();
    // A half-typed program is nearly always wrong, and may be slow.
    this.#forget();
    this.view.outdate();
    this.#pause = setTimeout(() => this.#solve(), this.editor.pause);
  }

  /** @param {Event} event */
  #clicked(event) {
    const rewrite = around(event, "[data-rewrite]");
    if (rewrite) {
      const name = rewrite.dataset.rewrite ?? "";
      setField(this.form, name, rewrite.getAttribute("value") ?? "");
      // The button is about to vanish. After a tap, focus would only raise the keyboard.
      if (event instanceof MouseEvent && event.detail === 0) find(`[name="${name}"]`, this.form).focus();
      this.#typing = false;
      this.#edited();
    } else if (around(event, "[data-again]")) {
      setField(this.form, "seed", "");
      this.#record("replace");
      this.#solve();
    }
  }

  /** @param {"push" | "replace"} how */
  #record(how, write = setFragment) {
    const fragment = toFragment(linkedInputs(this.form));
    write(fragment, how);
    remember(this.name, fragment);
    this.editor?.refresh();
  }

  #forget(patience = /** @type {number | undefined} */ (undefined)) {
    clearTimeout(this.#pause);
    clearTimeout(this.#slow);
    this.#waiting = false;
    this.engine.drop(patience);
  }

  async #solve() {
    this.#forget();
    if (this.view.main.dataset.state !== "static" || this.#changed()) this.view.outdate();
    const request = { calculator: this.name, inputs: readForm(this.form), turn: ++turns };
    this.#request = request;
    const replying = this.engine.ask(request);
    this.#waiting = true;
    this.#showActivity();
    const { answer, refusal, failure, dropped } = await replying;
    if (dropped || request !== this.#request) return;
    clearTimeout(this.#slow);
    this.#waiting = false;
    this.editor?.mark(refusal);
    if (answer) this.view.showAnswer(answer);
    else if (refusal) this.view.showRefusal(refusal);
    else this.#offerRetry("No answer", failure ?? "");
  }

  #showActivity(slow = false) {
    if (!this.#waiting) return;
    if (this.engine.state === "loading") {
      this.view.showActivity("Loading the calculator…", { progress: this.engine.progress });
    } else if (slow) {
      this.view.showActivity("Working…", {
        progress: "unknown",
        button: { label: "Cancel", run: () => this.#cancel() },
      });
    } else {
      clearTimeout(this.#slow);
      this.#slow = setTimeout(() => this.#showActivity(true), SLOW_MS);
    }
  }

  #cancel() {
    this.#forget(0);
    this.#offerRetry("Cancelled", "Change the inputs, or try again.");
  }

  /** @param {string} title @param {string} message */
  #offerRetry(title, message) {
    this.view.showFailure(title, message);
    this.view.showActivity("", { button: { label: "Try again", run: () => this.#solve() } });
  }
}
