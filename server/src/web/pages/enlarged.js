// One game, filling the wall, to be stepped through.

import { describeStep, drawBoard, listenForSteps, stepped } from "./board.js";
import { byId, setText, shrinkToFit } from "./dom.js";
import { names } from "./tiles.js";

/** @import { Match, Wall } from "./types.js" */

/** @type {Match | undefined} */
let shown;
/** @type {number | undefined} */
let step;

/** @param {Match} match */
export function enlarge(match) {
  [shown, step] = [match, undefined];
  draw();
  byId("back").focus();
}

/**
 * A live game goes on while it is enlarged.
 * @param {Wall} wall
 */
export function updateEnlarged({ boards, results }) {
  const all = [...boards, ...results.map((result) => result.match)];
  shown = all.find((match) => match && match.id === shown?.id) ?? shown;
  draw();
}

function draw() {
  byId("enlarged").hidden = !shown;
  byId("room").classList.toggle("covered", Boolean(shown));
  if (!shown) return;
  drawBoard(byId("large-board"), shown, "span", step);
  byId("large-names").replaceChildren(...names(shown));
  shrinkToFit([...byId("large-names").querySelectorAll("span")]);
  setText("caption", describeStep(shown, step ?? shown.ply));
}

function goBack() {
  shown = undefined;
  draw();
}

listenForSteps((by) => {
  if (shown) step = stepped(shown, step, by);
  draw();
  return Boolean(shown);
});
byId("back").onclick = goBack;
addEventListener("keydown", (event) => event.key === "Escape" && goBack());
