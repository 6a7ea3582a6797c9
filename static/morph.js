// Turns the page into a newer copy of itself. An element that both have stays, and so keeps its
// focus, its scroll position, its open fold and its typed text.

import { unsavedTicket } from "./forms.js";

// Siblings with the same key are paired in their order.
function keyOf(node, columnKeys) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  if (node.tagName === "TD" && node.closest(".matrix")) {
    return columnKeys.get(node.ownerDocument)[node.cellIndex - 1];
  }
  const ownKey = node.dataset.key ?? node.getAttribute("id") ?? node.getAttribute("name");
  return `${node.tagName} ${ownKey ?? likenessOf(node)}`;
}

function likenessOf(element) {
  if (element.tagName === "SECTION") return element.querySelector("h2")?.textContent;
  if (element.tagName === "OPTION") return element.value;
  if (element.tagName === "TR") return element.classList.contains("kind");
  // The class of a link is its status, which is what a run changes.
  return element.matches("div, ul, p, form, details") ? element.classList[0] : "";
}

function columnKeysOf(page) {
  return [...page.querySelectorAll(".matrix .stacks th")].map((head) => head.dataset.key);
}

function copyAttributes(element, newer) {
  const isReadersOwn = (name) => name === "open";
  for (const { name } of [...element.attributes]) {
    if (!newer.hasAttribute(name) && !isReadersOwn(name)) element.removeAttribute(name);
  }
  for (const { name, value } of newer.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

function morphChildren(parent, newerParent, context) {
  const candidates = Map.groupBy(parent.childNodes, (node) => keyOf(node, context.columnKeys));
  const pairs = [...newerParent.childNodes].map((newer) => {
    return { newer, node: candidates.get(keyOf(newer, context.columnKeys))?.shift() };
  });
  for (const node of [...candidates.values()].flat()) {
    if (!node.contains(context.ticket)) node.remove();
  }

  // Moving an element loses its state, so only one that is out of order is moved.
  const paired = new Set(pairs.map(({ node }) => node));
  let next = parent.firstChild;
  for (const { node, newer } of pairs) {
    while (next && !paired.has(next)) next = next.nextSibling;
    if (node && node === next) next = next.nextSibling;
    else parent.insertBefore(node ?? newer, next);
    if (node) morphNode(node, newer, context);
  }
}

function morphNode(node, newer, context) {
  // An edited ticket keeps the version that it was begun from, so that saving it can warn.
  if (node === context.ticket || node.isEqualNode(newer)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = newer.nodeValue;
    return;
  }
  copyAttributes(node, newer);
  morphChildren(node, newer, context);
  if (node.matches("form[method=post]")) node.reset();
}

export function morphPage(newerPage) {
  const columnKeys = new Map([document, newerPage].map((page) => [page, columnKeysOf(page)]));
  const focused = document.activeElement;
  document.title = newerPage.title;
  morphNode(document.body, newerPage.body, { columnKeys, ticket: unsavedTicket() });
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}
