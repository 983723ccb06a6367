// The text in a chart: numbers, and names that must fit and stay plain text.
"use strict";

Hushroom.labels = (() => {
  const { el } = Hushroom;
  const ruler = el("canvas").getContext("2d");
  const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
  const formatted = (options) => new Intl.NumberFormat("en", options).format;
  const rounded = formatted({ maximumSignificantDigits: 4 });
  const figure = (value) => (typeof value === "string" ? value : rounded(value));
  const decimals = (count, more) =>
    formatted({ minimumFractionDigits: count, maximumFractionDigits: count, ...more });
  const percent = decimals(1, { style: "percent" });

  /** Names of at most so many characters. Each keeps the part that tells it from the others. */
  function shortened(names, most) {
    const all = names.map((name) => [...name]);
    const labels = all.map((name) => {
      if (name.length <= most) return name.join("");
      const partings = all.map((other) => name.findIndex((sign, at) => sign !== other[at]));
      const end = Math.min(name.length, Math.max(...partings) + 3);
      const tail = end < name.length ? "…" : "";
      if (end < most) return `${name.slice(0, most - 1).join("")}…`;
      return [...name.slice(0, 3), "…", ...name.slice(end - most + 5, end), tail].join("");
    });
    const isShared = (label) => labels.indexOf(label) !== labels.lastIndexOf(label);
    return labels.map((label, at) => (isShared(label) ? names[at] : label));
  }

  /** Lines of text. Plotly reads tags and TeX in any text, so their signs are escaped. */
  const plain = (...lines) =>
    lines.map((line) => line.replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`)).join("<br>");

  /** Plotly can find its own margins, but only by drawing everything twice. */
  function widthOf(text) {
    ruler.font = `${0.85 * rem()}px ${getComputedStyle(document.body).fontFamily}`;
    return ruler.measureText(text).width;
  }

  return { rem, figure, decimals, percent, shortened, plain, widthOf };
})();
