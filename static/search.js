// Searches the cases of a static site. A browser loads no module from a folder, so this is a plain script.

(() => {
  const MAX_SHOWN = 200;
  const box = document.querySelector("main [type=search]");
  const list = document.querySelector("#found");

  // A short word keeps its `s`, or `abs` would find `table`.
  const singular = (word) => (word.length > 4 && word.endsWith("s") ? word.slice(0, -1) : word);

  function element(name, className, text) {
    return Object.assign(document.createElement(name), { className, textContent: text });
  }

  function item(entry) {
    const link = Object.assign(element("a", "", entry.case), { href: entry.page });
    const name = element("div", "", "");
    name.append(link, element("p", "soft small", entry.title));
    const drivers = element("div", "row", "");
    for (const { driver, isFixed } of entry.faults) {
      drivers.append(element("span", isFixed ? "tag good" : "tag bad", isFixed ? `fixed in ${driver}` : `fails on ${driver}`));
    }
    const row = element("li", "between", "");
    row.append(name, drivers);
    return row;
  }

  function show() {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean).map(singular);
    const found = window.clmatrixCases.filter((entry) => words.every((word) => entry.text.includes(word)));
    list.replaceChildren(...found.slice(0, MAX_SHOWN).map(item));
    list.hidden = found.length === 0;
    const count = found.length === 1 ? "1 case" : `${found.length} cases`;
    document.querySelector("#count").textContent = found.length > MAX_SHOWN ? `The first ${MAX_SHOWN} of ${count}` : count;
  }

  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.addEventListener("input", show);
  show();
})();
