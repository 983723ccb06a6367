// The sea from above: as it was, and as one boat was told of it.
"use strict";

(() => {
  const { el, colour, table } = Hushroom;

  function sea(rows, net, { shoals, boats }) {
    const [width, height] = [rows[0].length, rows.length];
    const land = rows.flatMap((row, y) =>
      [...row].flatMap((mark, x) => (mark === "#" ? [`M${x} ${y}h1v1h-1z`] : [])),
    );
    const shoal = ([cx, cy, tonnes]) =>
      el(
        "circle.shoal",
        { cx, cy, r: Math.sqrt(tonnes) / 14, style: "fill:var(--soft);opacity:.6" },
        el("title", {}, `${tonnes.toFixed(1)} tonnes`),
      );
    const boat = ([cx, cy], seat) => {
      const paint = `fill:${colour(seat)};stroke:${colour(seat)};stroke-width:.04`;
      return [
        el("circle", { cx, cy, r: net, style: `${paint};fill-opacity:.08;pointer-events:none` }),
        el("circle.boat", { cx, cy, r: 0.16, style: paint }, el("title", {}, `boat ${seat}`)),
      ];
    };
    return el(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The sea", width: "100%" },
      el("rect", { width, height, style: "fill:#3b8fd4;opacity:.15" }),
      el("path", { d: land.join(""), style: "fill:#a89a6b" }),
      shoals.map(shoal),
      boats.flatMap(boat),
    );
  }

  Hushroom.play({
    truth({ game, opening, frames, position }) {
      const day = position ? frames[position - 1] : opening.day;
      const catches = day.caught.map((tonnes, seat) => [
        el("span", {}, el("span", { style: `color:${colour(seat)}` }, "● "), `boat ${seat}`),
        game.teams[game.sides[seat]],
        tonnes.toFixed(1),
      ]);
      const header = ["Boat", "Team", "Tonnes"];
      return [sea(opening.rows, opening.net, day), table("Catches", [header, ...catches])];
    },
    seat(sent) {
      const start = sent[0].message;
      const request = sent.findLast(({ message }) => message.type === "act")?.message;
      if (!request) return el("p.note", {}, "It has not been asked yet.");
      const note = `Day ${request.turn}. It has caught ${request.caught.toFixed(1)} tonnes.`;
      return [sea(start.rows, start.net, request), el("p.note", {}, note)];
    },
  });
})();
