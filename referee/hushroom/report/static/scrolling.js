// Says so above each table that is wider than its box, since phones hide their scroll bars.
"use strict";

(() => {
  const cues = new Map();

  function update(box) {
    cues.get(box).hidden = box.scrollWidth <= box.clientWidth + 1;
    box.classList.toggle("more", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
  }

  const sizes = new ResizeObserver((found) =>
    requestAnimationFrame(() => found.forEach(({ target }) => update(target))),
  );

  function watchNewBoxes() {
    for (const box of document.querySelectorAll(".scroll")) {
      if (cues.has(box)) continue;
      cues.set(box, Hushroom.el("p.note.cue", { "aria-hidden": true }, "Scroll for more →"));
      box.before(cues.get(box));
      box.addEventListener("scroll", () => update(box));
      sizes.observe(box);
      update(box);
    }
  }

  watchNewBoxes();
  // A chart's numbers are added when they are first opened.
  document.addEventListener("toggle", () => requestAnimationFrame(watchNewBoxes), true);
})();
