// Reading a chart's values by pointer, touch or keyboard. The values are the titles that the core drew into it.

import { Lines, valuesAt } from "./lines.js";
import { around, make } from "./site.js";

/** @param {HTMLElement} main @returns {Lines} which must be told of each new answer */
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
    const now = selected(plot);
    const next = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: Infinity }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    select(plot, next);
  });
  return new Lines(main, readOut);
}

/** @param {Element} within */
function targets(within) {
  return [...within.querySelectorAll(".target")];
}

/** @param {Element} within */
function selected(within) {
  return targets(within).findIndex((target) => target.classList.contains("selected"));
}

/** @param {HTMLElement} plot @param {number} index */
function select(plot, index) {
  const all = targets(plot);
  const target = all[Math.max(0, Math.min(index, all.length - 1))];
  if (target.classList.contains("selected")) return;
  plot.querySelector(".selected")?.classList.remove("selected");
  target.classList.add("selected");
  readOut(plot.closest(".chart") ?? plot);
}

/** @param {Element} chart */
function readOut(chart) {
  const place = selected(chart);
  if (place < 0) return;
  const parts = valuesAt(chart, place).flatMap((textContent) => [make("span", { textContent }), " "]);
  chart.querySelector(".readout")?.replaceChildren(...parts);
}
