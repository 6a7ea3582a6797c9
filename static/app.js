// Conveniences only: every page works without these scripts.

import { rememberViewForBack } from "./back.js";
import { copy, revealCopyButtons } from "./copy.js";
import { closeWithSignIn, follow, showInPlace } from "./live.js";

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

// The nearest link of the matrix in an arrow key's direction, past cells that have no result.
function neighbour(cell, key) {
  const rows = cell.closest("table").rows;
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key];
  let [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
  for (;;) {
    const next = rows[(row += down)]?.cells[(column += right)];
    if (!next?.closest("tbody")) return null;
    const link = next.querySelector("a");
    if (link) return link;
  }
}

// The browser counts a cell under the sticky names or heads as in view, so this scrolls by itself.
function focusInMatrix(link) {
  link.focus();
  const frame = link.closest(".matrix-frame");
  const box = link.getBoundingClientRect();
  const corner = frame.querySelector(".corner").getBoundingClientRect();
  if (link.closest("td")) frame.scrollLeft -= Math.max(0, corner.right - box.left + 4);
  frame.scrollTop -= Math.max(0, corner.bottom - box.top + 4);
}

function hasModifier(event) {
  return event.altKey || event.ctrlKey || event.metaKey;
}

document.addEventListener("click", (event) => {
  closeMenus(event.target);
  if (event.target.matches("[data-copy]")) copy(event.target);

  const foldLink = event.target.closest(".matrix .kind a");
  if (foldLink && !hasModifier(event) && !event.shiftKey) {
    event.preventDefault();
    showInPlace(foldLink.pathname + foldLink.search);
  }
});

document.addEventListener("keydown", (event) => {
  if (hasModifier(event)) return;
  const cell = event.target.closest(".matrix tbody :is(th, td)");
  if (event.key === "Escape") {
    event.target.closest(".menu")?.querySelector("summary").focus();
    closeMenus(null);
  } else if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    [...document.querySelectorAll("[type=search]")].at(-1)?.focus();
  } else if (cell && event.key.startsWith("Arrow")) {
    event.preventDefault();
    const link = neighbour(cell, event.key);
    if (link) focusInMatrix(link);
  } else if (cell && event.key === "Tab" && !event.shiftKey) {
    // The arrow keys move inside the matrix, so Tab leaves it in one step.
    event.preventDefault();
    document.querySelector(".colophon a").focus();
  }
});

revealCopyButtons(document);
rememberViewForBack();
closeWithSignIn();
follow();
