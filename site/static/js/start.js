// A classic script, because it must run where modules cannot: from a file, or from a host that mislabels them.
{
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const waiting = new AbortController();
  const value = main.querySelector("[data-answer]");
  const baked = value?.getAttribute("data-answer") ?? "";

  const outdate = () => {
    main.dataset.state = "computing";
    value?.removeAttribute("data-answer");
  };

  const fail = (/** @type {string} */ message) => {
    const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: message });
    document.getElementById("notices")?.replaceChildren(notice);
    // Nothing can answer other inputs now, so the form must keep those of the baked answer.
    main.querySelector("form")?.reset();
    for (const part of main.querySelectorAll("form, .share, .tools, .examples")) part.setAttribute("inert", "");
    main.dataset.state = "static";
    value?.setAttribute("data-answer", baked);
  };

  if (location.protocol === "file:") {
    fail("Oddsmith cannot calculate when opened as a file. Serve its folder instead, for example with “make serve”.");
  } else {
    main.addEventListener("input", outdate, { signal: waiting.signal });
    const broken =
      "Part of Oddsmith did not load, so it can only show this one answer. Check your connection and reload.";
    const stalled = setTimeout(fail, 30_000, broken);
    import(new URL("app.js", script.src).href)
      .then((app) => {
        waiting.abort();
        for (const part of main.querySelectorAll("[inert]")) part.removeAttribute("inert");
        document.getElementById("notices")?.replaceChildren();
        app.start();
      })
      .catch(() => fail(broken))
      .finally(() => clearTimeout(stalled));
  }
}
