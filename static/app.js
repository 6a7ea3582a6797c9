// Conveniences only: every page works without this file.

const REFRESH_MS = 2000;

function revealCopyButtons() {
  // The clipboard API is missing on plain HTTP, where the text is selected for Ctrl-C instead.
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.textContent = navigator.clipboard ? "Copy" : "Select";
    button.hidden = false;
  }
}

async function copy(button) {
  const text = button.closest(".code").querySelector("pre");
  getSelection().selectAllChildren(text);
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  }
}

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

// Puts a newer copy of a region in place, where the reader was in the old one.
function replace(region, newer) {
  const { scrollTop, scrollLeft } = region;
  const focused = region.contains(document.activeElement) && document.activeElement.getAttribute("href");
  const opened = [...region.querySelectorAll("details")].map((details) => details.open);
  region.className = newer.className;
  region.replaceChildren(...newer.childNodes);
  region.querySelectorAll("details").forEach((details, index) => (details.open = opened[index] ?? false));
  region.scrollTo(scrollLeft, scrollTop);
  if (focused) region.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

// Asks whether the store has changed, and if so fetches the page again and swaps its regions.
async function follow() {
  // The server may be restarting; the next round tries again.
  const ask = (address) => fetch(address).then((response) => response.ok && response.text()).catch(() => false);
  let pause = REFRESH_MS;
  while (document.body.dataset.generation && document.querySelector("[data-region]:not(.notices)")) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const generation = !document.hidden && (await ask("/api/v1/generation"));
    const began = performance.now();
    const html = generation && generation !== document.body.dataset.generation && (await ask(location.href));
    if (!html) continue;
    const page = new DOMParser().parseFromString(html, "text/html");
    const names = (root) => [...root.querySelectorAll("[data-region]")].map((region) => region.dataset.region).join();
    if (names(page) !== names(document)) return location.reload();
    for (const newer of page.querySelectorAll("[data-region]")) {
      const region = document.querySelector(`[data-region="${newer.dataset.region}"]`);
      if (!region.isEqualNode(newer)) replace(region, newer);
    }
    document.body.dataset.generation = page.body.dataset.generation;
    // A large matrix takes a while to swap, and must leave most of the time to the reader.
    pause = Math.max(REFRESH_MS, 10 * (performance.now() - began));
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  if (target.matches("[data-copy]")) copy(target);
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const cell = event.target.closest(".matrix tbody :is(th, td)");
  if (event.key === "Escape") {
    event.target.closest(".menu")?.querySelector("summary").focus();
    closeMenus(null);
  } else if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    [...document.querySelectorAll("[type=search]")].at(-1)?.focus();
  } else if (cell && event.key.startsWith("Arrow")) {
    event.preventDefault();
    neighbour(cell, event.key)?.focus();
  } else if (cell && event.key === "Tab" && !event.shiftKey) {
    // The arrow keys move inside the matrix, so Tab leaves it in one step.
    event.preventDefault();
    document.querySelector(".colophon a").focus();
  }
});

revealCopyButtons();
follow();
