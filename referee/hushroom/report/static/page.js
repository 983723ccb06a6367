// What every page shares. Text reaches a page only through `el`, so it is never read as markup.
"use strict";

const Hushroom = {
  COLOURS: 6,

  /** An HTML or SVG element. `tag` may carry classes, as in "p.note". Empty children go. */
  el(tag, attributes = {}, ...children) {
    const [name, ...classes] = tag.split(".");
    let element = document.createElement(name);
    // What HTML lacks is SVG. So is "title", which HTML has only in the head.
    if (element instanceof HTMLUnknownElement || name === "title") {
      element = document.createElementNS("http://www.w3.org/2000/svg", name);
    }
    element.classList.add(...classes.filter(Boolean));
    for (const [key, value] of Object.entries(attributes)) {
      if (typeof value === "function") element.addEventListener(key, value);
      else if (value != null) element.setAttribute(key, value);
    }
    for (const child of children.flat(Infinity)) {
      if (child != null && child !== false) element.append(child);
    }
    return element;
  },

  colour: (index) => `var(--series-${index % Hushroom.COLOURS})`,

  counted: (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`,

  /** Rows of cells, in a box that scrolls. The first row and column are headings. */
  table(label, [header, ...rows]) {
    const { el } = Hushroom;
    const cells = (row) =>
      row.map((cell, index) => (index ? el("td.n", {}, cell) : el("th", { scope: "row" }, cell)));
    const headings = header.map((cell, index) => el(index ? "th.n" : "th", { scope: "col" }, cell));
    const body = el(
      "tbody",
      {},
      rows.map((row) => el("tr", {}, cells(row))),
    );
    const table = el("table", {}, el("thead", {}, el("tr", {}, headings)), body);
    return el("div.scroll", { role: "region", tabindex: 0, "aria-label": label }, table);
  },
};

(() => {
  const root = document.documentElement;
  const button = document.getElementById("theme");
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null; // some browsers give a page from disk no storage
    }
  }

  const chosen = withStorage((storage) => storage.getItem("hushroom-theme"));
  if (chosen) root.dataset.theme = chosen;
  button.hidden = false;
  button.addEventListener("click", () => {
    root.dataset.theme = (root.dataset.theme ?? system()) === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem("hushroom-theme", root.dataset.theme));
  });
})();
