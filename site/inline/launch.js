// Written into each page ahead of all else, so that Python starts while the page is still being read.
// engine.js takes the first worker over, with whatever it has said by then, and makes later ones in the same way.
{
  const { dataset } = document.documentElement;
  const root = new URL(dataset.root ?? "./", location.href).href;
  const [app, runtime] = [root + dataset.app, root + dataset.runtime];
  const settings = { root, app, runtime, maxTouchPoints: navigator.maxTouchPoints };
  // A worker made from a blob inherits the page's content security policy; one loaded by its address would not.
  // The import is dynamic because Firefox sends a blob's static imports past the service worker, which fails offline.
  const source = `import(${JSON.stringify(`${app}js/worker.js`)})
    .then((worker) => worker.start(${JSON.stringify(settings)}))
    .catch((error) => postMessage({ type: "failed", reason: String(error) }));`;
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

  /** @returns {import("../static/js/engine.js").Launch} */
  const launch = () => {
    /** @type {import("../static/js/engine.js").Launch} */
    const launched = { events: [] };
    try {
      launched.worker = new Worker(address, { type: "module" });
      launched.worker.onmessage = launched.worker.onerror = (/** @type {Event} */ event) => launched.events.push(event);
    } catch {
      // The engine reports that there is no worker.
    }
    return launched;
  };

  const waiting = [launch()];
  Object.assign(globalThis, { launchWorker: () => waiting.pop() ?? launch() });
}
