// Changing only what differs between two answers. The browser then lays out far less, and tables keep their scroll.

/** Make an element's content that of some HTML. @param {Element} element @param {string} html */
export function patch(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  patchChildren(element, template.content);
}

/** @param {Node} shown @param {Node} wanted */
function patchChildren(shown, wanted) {
  // By siblings, since listing the children of every cell would take longer than all the rest.
  let [old, fresh] = [shown.firstChild, wanted.firstChild];
  while (old || fresh) {
    const [nextOld, nextFresh] = [old?.nextSibling ?? null, fresh?.nextSibling ?? null];
    if (old && fresh) patchNode(old, fresh);
    else if (fresh) shown.appendChild(fresh);
    else old?.remove();
    [old, fresh] = [nextOld, nextFresh];
  }
}

/** @param {ChildNode} shown @param {ChildNode} wanted */
function patchNode(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (shown instanceof Text && wanted instanceof Text) {
    shown.data = wanted.data;
  } else if (shown instanceof Element && wanted instanceof Element && areAlike(shown, wanted)) {
    if (shown.hasAttributes() || wanted.hasAttributes()) patchAttributes(shown, wanted);
    patchChildren(shown, wanted);
  } else {
    shown.replaceWith(wanted);
  }
}

/** @param {Element} shown @param {Element} wanted */
function patchAttributes(shown, wanted) {
  for (const name of shown.getAttributeNames()) if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  for (const name of wanted.getAttributeNames()) {
    const value = wanted.getAttribute(name) ?? "";
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
}

/** One section never turns into another, which would hand on its scroll and focus. @param {Element} a @param {Element} b */
function areAlike(a, b) {
  return a.localName === b.localName && a.getAttribute("data-section") === b.getAttribute("data-section");
}
