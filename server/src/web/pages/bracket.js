// A knockout's bracket on the wall: a column for each round.

import { byId, make, shrinkToFit } from "./dom.js";

/** @import { Bracket, Pairing } from "./types.js" */

/** More pairings than this cannot be read above each other, so two then share a row. */
const MAX_ROWS = 16;

/** @param {Bracket} bracket */
export function drawBracket({ room, rounds, hasNoChampion }) {
  const champion = rounds[rounds.length - 1][0].winner;
  let title = `Knockout ${room}`;
  if (champion) title = `★ ${champion} is the champion of ${room}`;
  if (hasNoChampion) title = `${room} is over, with no champion`;
  // A full first round is wide, so it gives way once it is over.
  const isOver = rounds[0].every((pairing) => pairing.by !== null);
  const shown = isOver && isWide(rounds[0]) ? rounds.slice(1) : rounds;
  const area = byId("bracket");
  area.replaceChildren(
    make("div", champion ? "title champion" : "title", make("h2", "", title)),
    make("div", "rounds", ...shown.map(column)),
  );
  const { width, height } = /** @type {HTMLElement} */ (
    area.lastElementChild
  ).getBoundingClientRect();
  // A pairing has two lines, and a name needs about eight times its height.
  const size = Math.min(
    height / Math.min(MAX_ROWS, shown[0].length) / 2.35,
    width / shown.length / 8,
  );
  area.style.setProperty("--text", `min(${size}px, 2.6rem)`);
  shrinkToFit([...area.querySelectorAll("h2"), ...area.querySelectorAll("p")]);
}

/**
 * An entrant with a bye is seen in the next round.
 * @param {Pairing[]} round
 */
function rows(round) {
  const size = Math.ceil(round.length / MAX_ROWS);
  const row = (/** @type {number} */ at) => round.slice(at * size, (at + 1) * size);
  return Array.from({ length: round.length / size }, (_, at) =>
    row(at).filter((pairing) => pairing.by !== "bye"),
  );
}

/** @param {Pairing[]} round */
const isWide = (round) => rows(round).some((pairings) => pairings.length > 1);

/** @param {Pairing[]} round */
function column(round) {
  const cells = rows(round).map((pairings) => make("div", "", ...pairings.map(box)));
  return make("div", isWide(round) ? "round wide" : "round", ...cells);
}

/** @param {Pairing} pairing */
function box({ a, b, winner, by }) {
  /** @param {string | null} name */
  const side = (name) => make("p", by ? (name === winner ? "on" : "out") : "", name ?? "");
  return make("div", "pairing", side(a), side(b));
}
