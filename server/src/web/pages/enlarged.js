// One game, filling the wall, to be stepped through. The server keeps it up to date.

import { describeStep, drawBoard, listenForSteps, stepped } from "./board.js";
import { byId, setText, shrinkToFit } from "./dom.js";
import { names } from "./tiles.js";

/** @import { Enlarged, Match } from "./types.js" */

/** @type {number[]} The games that were opened together, such as the two of a pairing. */
let games = [];
let index = 0;
/** @type {Match | undefined} */
let shown;
/** @type {number | undefined} */
let step;
let askServer = () => {};

/** What the server must be told, on every connection. */
export const enlargeMessage = () => ({ enlarge: games[index] ?? null });

/** @param {() => void} send Sends `enlargeMessage`. */
export function sendEnlargeWith(send) {
  askServer = send;
}

/**
 * The last of the games is shown first, because it may be live.
 * @param {number[]} ids
 */
export function enlarge(ids) {
  games = ids;
  index = ids.length - 1;
  askServer();
}

export function closeEnlarged() {
  enlarge([]);
  shown = undefined;
  draw();
}

/** @param {Enlarged} message */
export function updateEnlarged({ id, match }) {
  if (id !== games[index]) return;
  if (!match) return closeEnlarged();
  const wasOpen = Boolean(shown);
  if (shown?.id !== id) step = undefined;
  shown = match;
  draw();
  if (!wasOpen) byId("back").focus();
}

function draw() {
  byId("enlarged").hidden = !shown;
  byId("room").classList.toggle("covered", Boolean(shown));
  if (!shown) return byId("large-names").replaceChildren();
  drawBoard(byId("large-board"), shown, "span", step);
  byId("large-names").replaceChildren(...names(shown));
  shrinkToFit([...byId("large-names").querySelectorAll("span")]);
  setText("caption", describeStep(shown, step ?? shown.ply));
  byId("other-game").hidden = games.length < 2;
  setText("other-game", `Game ${index + 1} of ${games.length}: show the other`);
}

listenForSteps((by) => {
  if (shown) step = stepped(shown, step, by);
  draw();
  return Boolean(shown);
});
byId("other-game").onclick = () => {
  index = (index + 1) % games.length;
  askServer();
};
byId("back").onclick = closeEnlarged;
addEventListener("keydown", (event) => event.key === "Escape" && closeEnlarged());
