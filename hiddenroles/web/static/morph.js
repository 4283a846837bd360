"use strict";
// Updates a region in place, so that focus, typed text, open dialogs and animations survive.

const BROWSER_OWNS = new Set(["open", "hidden"]);

function morph(region, html) {
  const wanted = document.createElement("template");
  wanted.innerHTML = html;
  morphChildren(region, wanted.content);
}

function morphChildren(parent, wanted) {
  const kind = (node) => node.nodeName + (node.id || node.dataset?.key || node.dataset?.panel || "");
  let node = parent.firstChild;
  for (const fresh of [...wanted.childNodes]) {
    let twin = node;
    while (twin && kind(twin) !== kind(fresh)) twin = twin.nextSibling;
    if (!twin || (twin !== node && fresh.nodeType !== Node.ELEMENT_NODE)) {
      parent.insertBefore(fresh, node);
      continue;
    }
    while (node !== twin) node = removeAndGetNext(node);
    if (twin.nodeType === Node.ELEMENT_NODE) morphElement(twin, fresh);
    else if (twin.data !== fresh.data) twin.data = fresh.data;
    node = twin.nextSibling;
  }
  while (node) node = removeAndGetNext(node);
}

function removeAndGetNext(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function morphElement(element, fresh) {
  if ("keep" in element.dataset) return;
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (BROWSER_OWNS.has(name) || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
    if (name === "value") element.value = value ?? "";
    if (name === "checked" || name === "selected") element[name] = value !== null;
  }
  morphChildren(element, fresh);
}
