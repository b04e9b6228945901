// Reading a chart's values by pointer, touch or keyboard. The values are the titles that the core drew into it.

import { around } from "./site.js";

/** @param {HTMLElement} main */
export function wireCharts(main) {
  for (const type of ["pointermove", "pointerdown"]) {
    main.addEventListener(type, (event) => {
      const plot = around(event, ".plot");
      const box = plot?.firstElementChild?.getBoundingClientRect();
      if (!plot || !box || !(event instanceof PointerEvent)) return;
      select(plot, Math.floor((targets(plot).length * (event.clientX - box.left)) / box.width));
    });
  }
  main.addEventListener("keydown", (event) => {
    const plot = around(event, ".plot");
    if (!plot || event.altKey || event.metaKey) return;
    const now = targets(plot).findIndex((target) => target.classList.contains("selected"));
    const next = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: Infinity }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    select(plot, next);
  });
}

/** @param {HTMLElement} plot */
function targets(plot) {
  return [...plot.querySelectorAll(".target")];
}

/** @param {HTMLElement} plot @param {number} index */
function select(plot, index) {
  const all = targets(plot);
  const target = all[Math.max(0, Math.min(index, all.length - 1))];
  if (target.classList.contains("selected")) return;
  plot.querySelector(".selected")?.classList.remove("selected");
  target.classList.add("selected");
  plot.parentElement?.querySelector(".readout")?.replaceChildren(target.textContent ?? "");
}
