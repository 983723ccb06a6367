// Draws each `Chart` of presentation.py with Observable Plot.
"use strict";

(() => {
  const { el, colour, table, COLOURS } = Hushroom;
  const SYMBOLS = ["circle", "square", "triangle", "diamond", "cross", "star"];
  const LONGEST_LABEL = 18;
  const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
  const distinct = (values) => [...new Set(values)];
  const figure = (value) => (typeof value === "string" ? value : d3.format(",.4~r")(value));
  const tick = d3.format(",~f");
  const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

  /** Every series has a symbol as well as a colour. Beyond the palette they are grey. */
  function look(index) {
    const own = index >= 0 && index < COLOURS;
    return { colour: own ? colour(index) : "var(--faint)", symbol: SYMBOLS[own ? index : 0] };
  }

  /** From the palette's far end, so that a dot is not taken for one of the leading teams. */
  const dotLook = (index) => ({ ...look(index), colour: colour(COLOURS - 1 + 4 * index) });

  function seriesLook(chart, series) {
    const usual = look(chart.order.indexOf(series));
    if (chart.focus === null) return usual;
    if (series !== chart.focus) return { ...usual, colour: "var(--faint)" };
    return usual.colour === "var(--faint)" ? look(0) : usual;
  }

  function logTicks([low, high], most) {
    const decades = d3.range(Math.floor(Math.log10(low)), Math.log10(high) + 1);
    const within = (steps) =>
      d3
        .cross(decades, steps, (power, step) => step * 10 ** power)
        .filter((v) => v >= low && v <= high);
    const fine = within([1, 2, 5]);
    if (fine.length <= most) return fine.length < 2 ? d3.ticks(low, high, 3) : fine;
    const coarse = within([1]);
    return coarse.filter((_, index) => coarse.length <= most || index % 2 === 0);
  }

  function logScale(values, most) {
    const domain = [d3.min(values) / 1.25, d3.max(values) * 1.25];
    return { type: "log", domain, ticks: logTicks(domain, most) };
  }

  /** Drawn as marks, because a log scale's own axis leaves some of its ticks without a label. */
  function axes({ x, y }) {
    const common = ({ label, ticks }) => ({ label, ticks, text: tick, labelArrow: "none" });
    return [Plot.axisX({ ...common(x), labelAnchor: "center" }), y.label && Plot.axisY(common(y))];
  }

  function lines(chart, width) {
    const { points } = chart;
    const xs = d3.sort(distinct(points.map((point) => point.x)));
    const colourOf = (point) => seriesLook(chart, point.series).colour;
    const isGrey = (point) => colourOf(point) === "var(--faint)";
    const layer = (own, weight) => [
      Plot.line(own, {
        x: "x",
        y: "y",
        z: "series",
        stroke: colourOf,
        strokeWidth: weight * rem(),
      }),
      Plot.dot(own, {
        x: "x",
        y: "y",
        fill: colourOf,
        r: weight * 1.7 * rem(),
        symbol: (point) => seriesLook(chart, point.series).symbol,
      }),
      Plot.dot(
        own.filter((point) => point.marked),
        { x: "x", y: "y", stroke: colourOf, r: 0.6 * rem(), className: "marked" },
      ),
    ];
    const title = (point) =>
      `${point.series}\n${chart.x_label}: ${figure(point.x)}\n${chart.y_label}: ${figure(point.y)}`;
    const sorted = d3.sort(points, (point) => point.x);
    const across = chart.log ? logScale(xs, 8) : { inset: 0.6 * rem() };
    const up = chart.log
      ? logScale(
          points.map((point) => point.y),
          9,
        )
      : { zero: true, nice: true, ticks: 6 };
    return {
      height: Math.min(21 * rem(), width * 0.9),
      marginLeft: 3.4 * rem(),
      marginTop: 2 * rem(),
      x: { label: chart.x_label, ...across, ...(xs.length <= 12 && { ticks: xs }) },
      y: { label: chart.y_label, grid: true, ...up },
      marks: [
        layer(sorted.filter(isGrey), 0.08),
        layer(
          sorted.filter((point) => !isGrey(point)),
          0.15,
        ),
        Plot.tip(points, Plot.pointer({ x: "x", y: "y", title, fontSize: 0.85 * rem() })),
      ],
    };
  }

  /** The layout of a chart that gives each series a row. */
  function rows(chart, width, tallest) {
    const most = Math.min(LONGEST_LABEL, Math.floor(width / rem() / 1.7));
    const longest = d3.max(chart.series, (series) => Math.min(series.length, most));
    const each = Math.max(1.3, Math.min(tallest, 18 / chart.series.length));
    return {
      layout: {
        height: (each * chart.series.length + 3.9) * rem(),
        marginLeft: (1 + 0.5 * longest) * rem(),
        marginTop: 1.1 * rem(),
      },
      axis: {
        domain: chart.series,
        label: null,
        tickSize: 0,
        tickFormat: (series) => shorten(series, most),
      },
    };
  }

  function histograms(chart, width) {
    const { layout, axis } = rows(chart, width, chart.rule ? 4.5 : 6);
    const { points, rule } = chart;
    const peaks = d3.rollup(
      points,
      (own) => d3.max(own, (point) => point.y),
      (point) => point.series,
    );
    const edges = [
      ...points.flatMap((point) => [point.x, point.x_end]),
      ...(rule ? [rule[0]] : []),
    ];
    const ticks = Math.floor(width / rem() / 4.5);
    const title = (point) =>
      `${figure(point.x)} to ${figure(point.x_end)}: ${d3.format(".1%")(point.y)}`;
    return {
      ...layout,
      x: {
        label: chart.x_label,
        grid: true,
        ...(chart.log ? logScale(edges, ticks) : { nice: true, ticks }),
      },
      y: { axis: null, domain: [0, 1] },
      fy: { ...axis, axis: "left", padding: 0.18 },
      marks: [
        Plot.ruleY([0], { stroke: "var(--faint)" }),
        Plot.rect(points, {
          fy: "series",
          x1: "x",
          x2: "x_end",
          y1: 0,
          insetLeft: 0.5,
          insetRight: 0.5,
          title,
          y2: (point) => Math.max(0.04, point.y / peaks.get(point.series)), // one odd game still shows
          fill: (point) =>
            chart.order.length > COLOURS
              ? colour(0)
              : colour(Math.max(0, chart.order.indexOf(point.series))),
        }),
        rule &&
          Plot.ruleX([rule[0]], { stroke: "var(--warn)", strokeWidth: 2, strokeDasharray: "5 3" }),
        rule &&
          Plot.text([rule[1]], {
            x: () => rule[0],
            fy: () => chart.series[0],
            frameAnchor: "top",
            dy: -rem(),
            fill: "var(--warn)",
            fontWeight: 700,
          }),
      ],
    };
  }

  function dots(chart, width) {
    const { layout, axis } = rows(chart, width, 4.5);
    const lookOf = (point) => dotLook(chart.columns.indexOf(point.x));
    const place = { x: "y", y: "series" };
    const pairs = d3
      .groups(chart.points, (point) => point.series)
      .filter(([, own]) => own.length === 2);
    const gap = ([, [first, second]]) => d3.format("+.1f")(first.y - second.y);
    return {
      ...layout,
      marginRight: 3.2 * rem(),
      x: {
        label: chart.y_label,
        grid: true,
        nice: true,
        inset: 0.6 * rem(),
        ticks: Math.floor(width / rem() / 5),
      },
      y: { ...axis, type: "point", grid: true },
      marks: [
        Plot.line(chart.points, { ...place, z: "series", stroke: "var(--faint)", strokeWidth: 3 }),
        Plot.text(pairs, {
          y: ([series]) => series,
          text: gap,
          frameAnchor: "right",
          dx: 3 * rem(),
          fill: "var(--ink)",
        }),
        Plot.dot(chart.points, {
          ...place,
          r: 0.38 * rem(),
          strokeWidth: 0.15 * rem(),
          stroke: (point) => lookOf(point).colour,
          symbol: (point) => lookOf(point).symbol,
          title: (point) => `${point.series}, ${point.x}: ${figure(point.y)}`,
        }),
      ],
    };
  }

  function swatch({ colour, symbol }, hollow = false) {
    const shape = d3[`symbol${symbol[0].toUpperCase()}${symbol.slice(1)}`];
    const style = hollow ? `fill:none;stroke:${colour};stroke-width:1.8` : `fill:${colour}`;
    return el(
      "svg",
      { viewBox: "-8 -8 16 16", "aria-hidden": true },
      el("path", { d: d3.symbol(shape, 90)(), style }),
    );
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
    const marked = chart.points.some((point) => point.marked);
    return marked ? [...buttons, el("span.soft", {}, ring, chart.mark_label)] : buttons;
  }

  function numbers(chart) {
    const found = d3.index(
      chart.points,
      (point) => point.series,
      (point) => point.x,
    );
    const value = chart.kind === "histograms" ? d3.format(".1%") : d3.format(",.2f");
    const cell = (point) =>
      point ? value(point.y) + (point.marked ? ` (${chart.mark_label})` : "") : "";
    const from = chart.kind === "histograms" ? ", from" : "";
    return table(chart.y_label, [
      [chart.x_label + from, ...chart.columns.map(figure)],
      ...chart.series.map((series) => [
        series,
        ...chart.columns.map((x) => cell(found.get(series).get(x))),
      ]),
    ]);
  }

  function read(container) {
    const chart = JSON.parse(container.querySelector("script").textContent);
    chart.points = chart.points.map(([series, x, y, x_end, marked]) => ({
      series,
      x,
      y,
      x_end,
      marked,
    }));
    chart.series = d3.sort(distinct(chart.points.map((point) => point.series)), (name) =>
      chart.order.indexOf(name),
    );
    const columns = distinct(chart.points.map((point) => point.x));
    chart.columns = chart.kind === "dots" ? columns : d3.sort(columns);
    return chart;
  }

  function mount(container) {
    const chart = read(container);
    const [drawing, key] = [el("div.drawing"), el("div.legend")];
    const details = el("details", {}, el("summary", {}, "The numbers"));
    details.addEventListener("toggle", () => details.append(numbers(chart)), { once: true });
    container.append(drawing, key, details);
    let width = 0;

    function draw() {
      const options = { lines, histograms, dots }[chart.kind](chart, width);
      drawing.replaceChildren(
        Plot.plot({
          width,
          marginRight: 1.2 * rem(),
          marginBottom: 2.8 * rem(),
          ariaLabel: chart.title,
          style: { fontSize: "0.85rem", color: "var(--soft)" },
          color: { type: "identity" },
          symbol: { type: "identity" },
          ...options,
          marks: [axes(options), options.marks],
        }),
      );
      key.replaceChildren(...legend(chart, focusOn));
    }

    function focusOn(series) {
      chart.focus = chart.focus === series ? null : series;
      draw();
      key.children[chart.series.indexOf(series)].focus();
    }

    function fit() {
      if (drawing.clientWidth === width) return;
      width = drawing.clientWidth;
      draw();
    }

    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(drawing);
  }

  document.querySelectorAll(".chart").forEach(mount);
})();
