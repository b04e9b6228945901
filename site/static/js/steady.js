// Keeping the control last used where it is on the screen, while messages come and go above it.

/** @type {Element | null} */
let anchor = null;

for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, ({ target }) => (anchor = target instanceof Element ? target : null), { capture: true });
}

/** A new question starts from the top of the page. @param {HTMLElement} form */
export function releaseAnchor(form) {
  anchor = null;
  form.style.marginTop = "";
}

/** @param {HTMLElement} form @param {() => void} change @param {Element | null} [held] */
export function holdSteady(form, change, held = anchor?.closest("button, input, textarea, label, summary")) {
  const before = held?.getBoundingClientRect();
  change();
  if (!held || !before?.height || before.bottom < 0 || before.top > innerHeight) return;
  form.style.marginTop = "";
  const moved = () => (held.getClientRects().length ? held.getBoundingClientRect().top - before.top : 0);
  if (moved()) scrollBy(0, moved());
  // At the top of the page there is nowhere to scroll, so a margin takes the place of what has gone.
  if (moved() < -1 && form.contains(held)) form.style.marginTop = `${-moved()}px`;
}
