// The replay of a game that brings no viewer: its narration, and each seat's bare messages.
"use strict";

Hushroom.play({
  truth({ opening, frames, position }) {
    const { el } = Hushroom;
    const LINES_SHOWN = 300;
    const lines = [opening, ...frames.slice(0, position)].reverse().flat().slice(0, LINES_SHOWN);
    if (!lines.length) return el("p.note", {}, "No move has been made yet.");
    return el(
      "ol.narration",
      {},
      lines.map((line) => el("li", {}, line)),
    );
  },
});
