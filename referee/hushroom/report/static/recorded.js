// Gives the viewer the stored game that is packed into its page.
"use strict";

Hushroom.feed = async (player) => {
  async function unpack(text) {
    const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  const game = JSON.parse(document.getElementById("replay").textContent);
  [game.opening, game.frames, game.faults] = await unpack(game.truth);
  game.rows = new Map();
  game.rowsOf = (seat) => unpack(game.seats[seat]);
  await player.open(game, { seat: game.firstSeat });
};
