// Moving between pages by swapping their content, so that Python keeps running.

import { around, find, ROOT } from "./site.js";

const SLOW_MS = 8_000;

/** @param {() => void} onNewPage @param {() => void} onNewFragment */
export function wireNavigation(onNewPage, onNewFragment) {
  let shown = location.pathname;
  let newest = 0;

  /** @param {URL} url @param {boolean} followed whether by a link, rather than through the history */
  async function go(url, followed) {
    const mine = ++newest;
    // The history has changed the address already, so an edit now would be written into the other page's link.
    find("#page").inert = !followed && url.pathname !== shown;
    const page = url.pathname === shown ? null : await fetchPage(url);
    if (mine !== newest) return;
    if (page === undefined) return followed ? location.assign(url) : location.reload();
    if (followed && url.href !== location.href) history.pushState(null, "", url);
    if (page) {
      shown = url.pathname;
      document.title = page.title;
      find("#page").replaceWith(find("#page", page));
      onNewPage();
      find("h1").focus({ preventScroll: true });
    } else onNewFragment();
    if (followed) scrollTo(0, 0);
  }

  // What stays when a page is swapped must not be resolved against the next page's address.
  for (const link of document.querySelectorAll(
    /** @type {"a"} */ ('link:is([rel$="icon"], [rel="manifest"]), footer a'),
  )) {
    link.setAttribute("href", link.href);
  }
  addEventListener("popstate", () => go(new URL(location.href), false));
  document.addEventListener("click", (event) => {
    const link = around(event, "#page a[href]");
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.button !== 0;
    if (!(link instanceof HTMLAnchorElement) || modified || !link.href.startsWith(ROOT)) return;
    event.preventDefault();
    go(new URL(link.href), true);
  });
}

/** A page of this same release, or undefined if only a full load will do. @param {URL} url */
async function fetchPage(url) {
  try {
    const response = await fetch(url.pathname, { signal: AbortSignal.timeout(SLOW_MS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // Without scripts a parser makes elements of what <noscript> holds.
    for (const fallback of page.querySelectorAll("noscript")) fallback.remove();
    return page.documentElement.dataset.app === document.documentElement.dataset.app ? page : undefined;
  } catch {
    return undefined;
  }
}
