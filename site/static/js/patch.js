// Changing only what differs between two answers. The browser then lays out far less, and tables keep their scroll.

/** Make an element's content that of some HTML. @param {Element} element @param {string} html */
export function patch(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  patchChildren(element, template.content);
}

/** @param {Node} shown @param {Node} wanted */
function patchChildren(shown, wanted) {
  const [old, fresh] = [[...shown.childNodes], [...wanted.childNodes]];
  for (const [index, node] of fresh.entries()) {
    if (index < old.length) patchNode(old[index], node);
    else shown.appendChild(node);
  }
  for (const node of old.slice(fresh.length)) node.remove();
}

/** @param {ChildNode} shown @param {ChildNode} wanted */
function patchNode(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (shown instanceof Text && wanted instanceof Text) {
    shown.data = wanted.data;
  } else if (shown instanceof Element && wanted instanceof Element && kindOf(shown) === kindOf(wanted)) {
    for (const name of shown.getAttributeNames()) if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
    for (const { name, value } of wanted.attributes)
      if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
    patchChildren(shown, wanted);
  } else {
    shown.replaceWith(wanted);
  }
}

/** One section never turns into another, which would hand on its scroll and focus. @param {Element} element */
function kindOf(element) {
  return `${element.tagName} ${element.getAttribute("data-section")}`;
}
