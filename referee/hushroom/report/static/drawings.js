// Each kind of `Chart` in presentation.py, as Plotly's traces and layout.
"use strict";

Hushroom.drawings = (() => {
  const { el, colour, COLOURS } = Hushroom;
  const { rem, figure, decimals, percent, shortened, plain, widthOf } = Hushroom.labels;
  const SYMBOLS = ["circle", "square", "triangle-up", "diamond", "cross", "star"];
  const FAINT = "var(--faint)";
  const LONGEST_LABEL = 18;
  const column = (points, key) => points.map((point) => point[key]);

  /** A colour of the stylesheet as it is now, since Plotly reads no CSS variables. */
  function paint(css) {
    const probe = document.body.appendChild(el("i", { style: `color:${css}` }));
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  }

  /** Every series has a symbol as well as a colour. Beyond the palette they are grey. */
  function look(index) {
    const own = index >= 0 && index < COLOURS;
    return { colour: own ? colour(index) : FAINT, symbol: SYMBOLS[own ? index : 0] };
  }

  /** From the palette's far end, so that a dot is not taken for one of the leading teams. */
  const dotLook = (index) => ({ ...look(index), colour: colour(COLOURS - 1 + 4 * index) });

  function seriesLook(chart, series) {
    const usual = look(chart.order.indexOf(series));
    if (chart.focus === null) return usual;
    if (series !== chart.focus) return { ...usual, colour: FAINT };
    return usual.colour === FAINT ? look(0) : usual;
  }

  function axis(label, more) {
    return {
      title: { text: plain(label), standoff: 0.5 * rem(), font: { size: 0.85 * rem() } },
      fixedrange: true, // or a finger on the chart would zoom it, and not scroll the page
      zeroline: false,
      gridcolor: paint("var(--well)"),
      ticks: "outside",
      tickcolor: paint(FAINT),
      tickangle: 0,
      tickformat: ",~r",
      ...more,
    };
  }

  /** At most `most` ticks, at 1, 2 and 5 of each decade where those fit. */
  function logScale(values, most) {
    const range = [Math.min(...values) / 1.25, Math.max(...values) * 1.25].map(Math.log10);
    const decades = range[1] - range[0];
    const dtick = decades < 0.7 ? "D1" : 3 * decades <= most ? "D2" : Math.ceil(decades / most);
    return { type: "log", range, dtick, minorloglabels: "complete" };
  }

  /** As many of the names as fit, counting back from the last. */
  function namedScale(names, width) {
    const labels = shortened(names, 12);
    const room = (width - 5 * rem()) / (Math.max(...labels.map(widthOf)) + rem());
    const step = Math.ceil(names.length / Math.max(1, room));
    const tickvals = [...names.keys()].filter((at) => (names.length - 1 - at) % step === 0);
    const ticktext = tickvals.map((at) => plain(labels[at]));
    return { range: [-0.4, names.length - 0.6], tickmode: "array", tickvals, ticktext };
  }

  function lines(chart, width) {
    const { points, columns, x_names: names = [], dashed = [] } = chart;
    const tip = (point) =>
      plain(
        point.series,
        `${chart.x_label}: ${names[point.x] ?? figure(point.x)}`,
        `${chart.y_label}: ${figure(point.y)}`,
        ...(point.interval ? [`95% interval: ${point.interval.map(figure).join(" to ")}`] : []),
        ...(point.note ? [point.note] : []),
      );
    const hasBars = (point) =>
      point.interval && (point.series === chart.focus || dashed.includes(point.series));
    const ends = (point) => (hasBars(point) ? point.interval : [point.y, point.y]);
    const place = (own) => ({ x: column(own, "x"), y: column(own, "y") });
    const isGrey = (series) => seriesLook(chart, series).colour === FAINT;
    const greyFirst = chart.series.toSorted((one, other) => isGrey(other) - isGrey(one));
    const traces = greyFirst.map((series) => {
      const own = chart.bySeries.get(series).toSorted((one, other) => one.x - other.x);
      const { colour, symbol } = seriesLook(chart, series);
      const [color, weight] = [paint(colour), (isGrey(series) ? 0.08 : 0.15) * rem()];
      return {
        ...place(own),
        mode: "lines+markers",
        hovertext: own.map(tip),
        line: { color, width: weight, dash: dashed.includes(series) ? "5px,4px" : "solid" },
        marker: {
          color: own.map((point) => (point.thin ? paint("var(--panel)") : color)),
          line: { color, width: own.map((point) => (point.thin ? 1.5 : 0)) },
          symbol,
          size: (symbol === "triangle-up" ? 4.6 : 3.6) * weight,
        },
        error_y: {
          visible: own.some(hasBars),
          array: own.map((point) => ends(point)[1] - point.y),
          arrayminus: own.map((point) => point.y - ends(point)[0]),
          color,
          thickness: 1.5,
        },
      };
    });
    const marked = points.filter((point) => point.marked);
    const rings = {
      ...place(marked),
      mode: "markers",
      hoverinfo: "skip",
      marker: {
        symbol: "circle-open",
        size: 1.2 * rem(),
        color: marked.map((point) => paint(seriesLook(chart, point.series).colour)),
        line: { width: 1.5 },
      },
    };
    const heights = points.flatMap(ends);
    const up = chart.log ? logScale(heights, 9) : { rangemode: "tozero", nticks: 9 };
    const eachX = columns.length <= 12 && { tickmode: "array", tickvals: columns };
    const across = names.length
      ? namedScale(names, width)
      : { ...(chart.log && logScale(columns, 8)), ...eachX };
    return {
      traces: [...traces, rings],
      height: Math.min(21 * rem(), width * 0.9),
      xaxis: axis(chart.x_label, { showgrid: false, ...across }),
      yaxis: axis(chart.y_label, up),
      left: (2.2 + 0.5 * figure(Math.round(Math.max(...heights))).length) * rem(),
    };
  }

  /** The layout of a chart that gives each series a row. Row i is at y = -i. */
  function rows(chart, width, tallest) {
    const { series } = chart;
    const most = Math.min(LONGEST_LABEL, Math.floor(width / rem() / 1.7));
    const each = Math.max(1.3, Math.min(tallest, 18 / series.length));
    const labels = shortened(series, most);
    return {
      height: (each * series.length + 4.5) * rem(),
      left: Math.max(...labels.map(widthOf)) + 0.8 * rem(),
      yaxis: axis("", {
        range: [0.5 - series.length, 0.5],
        tickvals: series.map((_, index) => -index),
        ticktext: labels.map((label) => plain(label)),
        tickcolor: "transparent",
        showgrid: chart.kind === "dots",
      }),
    };
  }

  function histograms(chart, width) {
    const { points, rule } = chart;
    const TALLEST = 0.82;
    const floor = (row) => -row - TALLEST / 2;
    const bars = [...chart.bySeries].flatMap(([series, own], row) => {
      const peak = Math.max(...column(own, "y"));
      const index = chart.order.length > COLOURS ? 0 : Math.max(0, chart.order.indexOf(series));
      const color = paint(colour(index));
      // One odd game still shows.
      const height = (point) => TALLEST * Math.max(0.04, point.y / peak);
      return own.map((point) => ({ ...point, color, base: floor(row), height: height(point) }));
    });
    const traces = [
      {
        type: "bar",
        x: column(bars, "x"),
        offset: 0,
        width: bars.map((bar) => bar.x_end - bar.x),
        base: column(bars, "base"),
        y: column(bars, "height"),
        hovertext: bars.map((bar) =>
          plain(bar.series, `${figure(bar.x)} to ${figure(bar.x_end)}: ${percent(bar.y)}`),
        ),
        marker: { color: column(bars, "color"), line: { color: paint("var(--panel)"), width: 1 } },
      },
    ];
    const path = chart.series.map((_, row) => `M0,${floor(row)}L1,${floor(row)}`).join("");
    const floors = { type: "path", xref: "paper", path, line: { color: paint(FAINT), width: 1 } };
    if (rule) {
      const warn = paint("var(--warn)");
      traces.push({
        x: [rule[0], rule[0]],
        y: [0.5 - chart.series.length, 0.5],
        mode: "lines+text",
        text: ["", `<b>${plain(rule[1])}</b>`],
        textposition: "top center",
        textfont: { color: warn },
        line: { color: warn, width: 2, dash: "5px,3px" },
        cliponaxis: false,
        hoverinfo: "skip",
      });
    }
    const edges = [...column(points, "x"), ...column(points, "x_end"), ...(rule ?? []).slice(0, 1)];
    const ticks = Math.floor(width / rem() / 4.5);
    return {
      ...rows(chart, width, rule ? 4.5 : 6),
      traces,
      shapes: [floors],
      barmode: "overlay",
      xaxis: axis(chart.x_label, {
        showgrid: true,
        ...(chart.log ? logScale(edges, ticks) : { nticks: ticks + 2 }),
      }),
    };
  }

  function dots(chart, width) {
    const rowOf = (point) => -chart.series.indexOf(point.series);
    const place = (own) => ({ x: column(own, "y"), y: own.map(rowOf) });
    const groups = [...chart.bySeries.values()];
    const links = {
      ...place(groups.flatMap((own) => [...own, { y: null }])), // a gap parts the rows
      mode: "lines",
      line: { color: paint(FAINT), width: 3 },
      hoverinfo: "skip",
    };
    const marks = chart.columns.map((name, index) => {
      const own = chart.points.filter((point) => point.x === name);
      const { colour, symbol } = dotLook(index);
      const marker = { color: paint(colour), symbol: `${symbol}-open`, size: 0.75 * rem() };
      return {
        ...place(own),
        mode: "markers",
        marker: { ...marker, line: { width: 0.15 * rem() } },
        hovertext: own.map((point) => plain(point.series, `${name}: ${figure(point.y)}`)),
      };
    });
    const signed = decimals(1, { signDisplay: "always" });
    const pairs = groups.filter((own) => own.length === 2);
    const gaps = {
      xaxis: "x2", // from 0 to 1 across the chart
      x: pairs.map(() => 1),
      y: pairs.map(([first]) => rowOf(first)),
      mode: "text",
      text: pairs.map(([first, second]) => `  ${signed(first.y - second.y).replace("-", "−")}`),
      textposition: "middle right",
      textfont: { color: paint("var(--ink)") },
      cliponaxis: false,
      hoverinfo: "skip",
    };
    return {
      ...rows(chart, width, 4.5),
      traces: [links, ...marks, gaps],
      xaxis2: { overlaying: "x", range: [0, 1], visible: false, fixedrange: true },
      right: 3.2 * rem(),
      xaxis: axis(chart.y_label, { nticks: Math.floor(width / rem() / 4) }),
    };
  }

  /** Draws the chart into an element, in the page's present colours. */
  function draw(element, chart, width) {
    const kind = { lines, histograms, dots }[chart.kind];
    const { traces, left, right = 1.2 * rem(), ...layout } = kind(chart, width);
    const font = { family: getComputedStyle(element).fontFamily, size: 0.85 * rem() };
    const common = {
      width,
      margin: { l: left, r: right, t: 1.3 * rem(), b: 3.2 * rem() },
      font: { ...font, color: paint("var(--soft)") },
      hoverlabel: {
        font: { ...font, color: paint("var(--ink)") },
        bgcolor: paint("var(--panel)"),
        bordercolor: paint(FAINT),
      },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      showlegend: false,
      hovermode: "closest",
      dragmode: false,
    };
    // A game may give names as the x of its lines.
    const safe = (xs) => xs?.map((x) => (typeof x === "string" ? plain(x) : x));
    const data = traces.map((trace) => ({ hoverinfo: "text", ...trace, x: safe(trace.x) }));
    layout.xaxis.tickvals &&= safe(layout.xaxis.tickvals);
    return Plotly.react(element, data, { ...common, ...layout }, { displayModeBar: false });
  }

  return { draw, seriesLook, dotLook, figure, percent, decimals };
})();
