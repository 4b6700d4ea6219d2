// One game, filling the wall, to be stepped through. The server keeps it up to date.

import { describeStep, drawBoard, listenForSteps, stepped } from "./board.js";
import { byId, setText, shrinkToFit } from "./dom.js";
import { names } from "./tiles.js";

/** @import { Enlarged, EnlargedGame } from "./types.js" */

/** @type {number | null} The game that has been asked for. */
let wanted = null;
/** @type {EnlargedGame | undefined} */
let shown;
/** @type {number | undefined} */
let step;
/** Someone has gone back to an earlier game of the pairing, so a later one does not replace it. */
let isLookingBack = false;
let askServer = () => {};

export const enlargedId = () => wanted;

/** @param {() => void} send Tells the server of a new `enlargedId`. */
export function whenEnlarging(send) {
  askServer = send;
}

/** @param {number | null} id */
export function enlarge(id) {
  wanted = id;
  isLookingBack = false;
  askServer();
}

export function closeEnlarged() {
  enlarge(null);
  shown = undefined;
  drawEnlarged();
}

/** @param {Enlarged} message */
export function updateEnlarged({ id, game }) {
  if (id !== wanted) return;
  if (!game) return closeEnlarged();
  const wasOpen = Boolean(shown);
  if (shown?.match.id !== id) step = undefined;
  // A game that is opened after its pairing's next has begun is opened to be looked at.
  if (!wasOpen) isLookingBack = id !== lastOf(game);
  shown = game;
  drawEnlarged();
  followPairing();
  if (!wasOpen) byId("back").focus();
}

/** @param {EnlargedGame} game */
const lastOf = ({ games }) => games[games.length - 1];

/** Goes on to the pairing's next game, unless someone is stepping through this one. */
function followPairing() {
  if (shown && !isLookingBack && step === undefined && wanted !== lastOf(shown)) {
    enlarge(lastOf(shown));
  }
}

export function drawEnlarged() {
  byId("enlarged").hidden = !shown;
  byId("room").classList.toggle("covered", Boolean(shown));
  if (!shown) {
    // A game may be closed because one of its names has been banned.
    for (const id of ["large-names", "pairing", "caption"]) setText(id, "");
    return;
  }
  const { match, games, winner, pairing } = shown;
  byId("enlarged").style.setProperty("--height", `${byId("stage").clientHeight}px`);
  drawBoard(byId("large-board"), match, "span", step);
  byId("large-names").replaceChildren(...names(match, winner));
  setText("pairing", pairing);
  const ending = step === undefined ? match.ending : null;
  setText("caption", ending ?? describeStep(match, step ?? match.ply));
  shrinkToFit([...byId("large-names").querySelectorAll("span"), byId("large-words")]);
  byId("other-game").classList.toggle("covered", games.length < 2);
  setText("other-game", `Game ${games.indexOf(match.id) + 1} of ${games.length}: show the other`);
}

listenForSteps((by) => {
  if (shown) step = stepped(shown.match, step, by);
  drawEnlarged();
  followPairing();
  return Boolean(shown);
});
byId("other-game").onclick = () => {
  if (!shown) return;
  const { games, match } = shown;
  enlarge(games[(games.indexOf(match.id) + 1) % games.length]);
  isLookingBack = wanted !== lastOf(shown);
};
byId("back").onclick = closeEnlarged;
addEventListener("keydown", (event) => event.key === "Escape" && closeEnlarged());
