import { Calculator } from "./calculator.js";
import { Engine } from "./engine.js";
import { wireNavigation } from "./navigation.js";
import { keepOffline } from "./offline.js";
import { find } from "./site.js";

export function start() {
  const engine = new Engine();
  /** @type {Calculator | null} */
  let calculator = null;

  const openPage = () => {
    calculator?.close();
    const main = find("main");
    calculator = main.dataset.calculator ? new Calculator(main, engine) : null;
  };
  wireNavigation(openPage, () => calculator?.openLink());
  openPage();

  // The offline copy waits for Python, so that it finds the runtime in the browser's cache and does not slow the answer.
  const loaded = new AbortController();
  const onceLoaded = () => {
    if (engine.state === "loading") return;
    loaded.abort();
    keepOffline();
  };
  engine.addEventListener("change", onceLoaded, { signal: loaded.signal });
  onceLoaded();
}
