// Timers for site.py, run in the page before its own scripts. Times are in milliseconds.

/** When the answer to the form has been painted. */
function answered() {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (document.querySelector("main")?.dataset.state !== "ready") return;
      observer.disconnect();
      // A task queued during a frame runs once that frame has been laid out and painted.
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { subtree: true, attributeFilter: ["data-state"] });
  });
}

globalThis.timers = {
  loaded: answered(),

  async edit([name, value]) {
    const field = document.querySelector(`[name="${name}"]`);
    const shown = answered();
    field.value = value;
    const start = performance.now();
    field.dispatchEvent(new Event("input", { bubbles: true }));
    // The editor would otherwise wait for a pause in the typing.
    document.querySelector("[data-run]")?.click();
    return (await shown) - start;
  },
};
