// Gives each chart on a page its drawing, its legend and its table of numbers.
"use strict";

(() => {
  const { el, table } = Hushroom;
  const { draw, seriesLook, dotLook, figure, percent, decimals } = Hushroom.drawings;
  const OUTLINES = {
    circle: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    square: "M-5-5h10v10h-10z",
    "triangle-up": "M0-6l6.5 11h-13z",
    diamond: "M0-7l7 7-7 7-7-7z",
    cross: "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
    star: "M0-7l1.7 5h5.3l-4.3 3.2 1.6 5.3-4.3-3.3-4.3 3.3 1.6-5.3-4.3-3.2h5.3z",
  };
  const distinct = (values) => [...new Set(values)];

  function swatch({ colour, symbol }, hollow = false) {
    const style = hollow ? `fill:none;stroke:${colour};stroke-width:1.8` : `fill:${colour}`;
    const outline = el("path", { d: OUTLINES[symbol], style });
    return el("svg", { viewBox: "-8 -8 16 16", "aria-hidden": true }, outline);
  }

  function legend(chart, onFocus) {
    if (chart.kind === "dots") {
      return chart.columns.map((name, index) => el("span", {}, swatch(dotLook(index), true), name));
    }
    if (chart.kind !== "lines") return [];
    const ring = swatch({ colour: "currentColor", symbol: "circle" }, true);
    const buttons = chart.series.map((series) => {
      const attributes = {
        type: "button",
        "aria-pressed": series === chart.focus,
        click: () => onFocus(series),
      };
      return el("button", attributes, swatch(seriesLook(chart, series)), el("bdi", {}, series));
    });
    const hollow = swatch({ colour: "currentColor", symbol: "diamond" }, true);
    const keys = marksOf(chart).map(({ key, label }) =>
      el("span.soft", {}, key === "marked" ? ring : hollow, label),
    );
    return [...buttons, ...keys];
  }

  /** Those that some point has. */
  const marksOf = (chart) =>
    [
      { key: "marked", sign: "†", label: chart.mark_label },
      { key: "thin", sign: "?", label: "few games count" },
    ].filter(({ key }) => chart.points.some((point) => point[key]));

  function numbers(chart) {
    const value = chart.kind === "histograms" ? percent : decimals(2);
    const marks = marksOf(chart);
    const signs = (point) => marks.map(({ key, sign }) => (point[key] ? sign : "")).join("");
    const cell = (point) => (point ? value(point.y) + signs(point) : "");
    const from = chart.kind === "histograms" ? ", from" : "";
    const rows = [
      [chart.x_label + from, ...chart.columns.map(figure)],
      ...[...chart.bySeries].map(([series, own]) => [
        el("bdi", {}, series),
        ...chart.columns.map((x) => cell(own.find((point) => point.x === x))),
      ]),
    ];
    const notes = marks.map(({ sign, label }) => el("p.note", {}, `${sign} ${label}`));
    return [table(chart.y_label, rows), ...notes];
  }

  function read(container) {
    const chart = JSON.parse(container.querySelector("script").textContent);
    const FIELDS = ["series", "x", "y", "x_end", "marked", "thin", "interval", "note"];
    chart.points = chart.points.map((values) =>
      Object.fromEntries(FIELDS.map((name, index) => [name, values[index]])),
    );
    const place = (series) => [...chart.order, series].indexOf(series);
    chart.series = distinct(chart.points.map((point) => point.series)).sort(
      (one, other) => place(one) - place(other),
    );
    chart.bySeries = new Map(chart.series.map((series) => [series, []]));
    for (const point of chart.points) chart.bySeries.get(point.series).push(point);
    chart.columns = distinct(chart.points.map((point) => point.x));
    if (chart.kind !== "dots") chart.columns.sort((one, other) => one - other);
    return chart;
  }

  /** Returns a function that draws it again. */
  function mount(container) {
    const chart = read(container);
    const drawing = el("div.drawing", { role: "img", "aria-label": chart.title });
    const key = el("div.legend");
    const details = el("details", {}, el("summary", {}, "The numbers"));
    details.addEventListener("toggle", () => details.append(...numbers(chart)), { once: true });
    container.append(drawing, key);
    if (!chart.x_names.length) container.append(details); // a term's page has its own table
    let width = 0;

    const redraw = () => draw(drawing, chart, width);
    const showKey = () => key.replaceChildren(...legend(chart, focusOn));

    function focusOn(series) {
      chart.focus = chart.focus === series ? null : series;
      redraw();
      showKey();
      key.children[chart.series.indexOf(series)].focus();
    }

    function fit() {
      if (drawing.clientWidth === width) return;
      width = drawing.clientWidth;
      redraw();
    }

    showKey();
    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(drawing);
    return redraw;
  }

  const charts = [...document.querySelectorAll(".chart")].map(mount);
  const recolour = () => charts.forEach((redraw) => redraw());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);
  new MutationObserver(recolour).observe(document.documentElement, {
    attributeFilter: ["data-theme"],
  });
})();
