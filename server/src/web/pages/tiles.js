// The wall's boards, as large as their number allows.

import { drawBoard } from "./board.js";
import { byId, make, markLabel, shrinkToFit } from "./dom.js";

/** @import { Match } from "./types.js" */

/** With more boards than this, names stand beside their board, where they can take two lines. */
const MOST_WITH_NAMES_BELOW = 2;

/**
 * @param {Match} match
 * @param {string | null | undefined} winner The name that gets the star.
 */
export function names(match, winner) {
  return match.seats.map((seat) => {
    const name = make("div", "player", markLabel(seat.mark), make("span", "", seat.name));
    name.classList.toggle("away", seat.isAway);
    name.classList.toggle("to-move", seat.mark === match.turn);
    name.classList.toggle("winner", seat.name === winner);
    return name;
  });
}

/**
 * The buttons are kept from one drawing to the next, so that a click or the focus is not lost.
 * @param {HTMLElement} parent
 * @param {number} count
 */
export function keepButtons(parent, count) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(make("button", ""));
  return /** @type {HTMLButtonElement[]} */ ([...parent.children]);
}

/**
 * @param {(Match | null)[]} boards
 * @param {(id: number) => void} enlarge
 */
export function drawTiles(boards, enlarge) {
  keepButtons(byId("matches"), boards.length).forEach((button, index) => {
    const match = boards[index];
    button.disabled = match === null;
    if (!match) return button.replaceChildren();
    const board = make("div", "board");
    drawBoard(board, match, "span");
    const winner = match.seats.find((seat) => seat.mark === match.winner)?.name;
    const caption = make("figcaption", "", ...names(match, winner));
    button.replaceChildren(make("figure", "", board, caption));
    button.onclick = () => enlarge(match.id);
  });
  fit(boards.length);
}

/**
 * Chooses the number of columns that makes the boards largest.
 * @param {number} count
 */
function fit(count) {
  const area = byId("matches");
  const { width, height } = area.getBoundingClientRect();
  const isBeside = count > MOST_WITH_NAMES_BELOW;
  // A tile's size, in sides of its board.
  const [across, down] = isBeside ? [2.9, 1.08] : [1.08, 1.24];
  let best = { columns: 1, side: 0 };
  for (let columns = 1; columns <= count; columns++) {
    const side = Math.min(width / columns / across, height / Math.ceil(count / columns) / down);
    if (side > best.side) best = { columns, side };
  }
  area.classList.toggle("beside", isBeside);
  area.style.setProperty("--columns", String(best.columns));
  area.style.setProperty("--tile", `${best.side}px`);
  shrinkToFit([...area.querySelectorAll("span")].filter((span) => span.closest(".player")));
}
