// Draws the view that the server sends. Only the clocks move on between two views.

import { drawBoard, squareName, squaresOf } from "./board.js";
import { byId, clock, make, markLabel, setText, standingsTable } from "./dom.js";

/** @import { Match, Seat, View } from "./types.js" */

/**
 * @typedef {object} Screen
 * @property {View} [view]
 * @property {number} viewAt
 * @property {string} offline While the link is down, the line that says so.
 * @property {boolean} asked A move or a wish to play again has been sent, and not yet answered.
 * @property {number} [pending] The square of that move.
 * @property {number} [selected] A small square that has been touched once.
 * @property {boolean} isPaused Input is ignored, because the screen has only just changed.
 */

/**
 * Leaves an unchanged status alone, because every change is read aloud.
 * @param {string} headline
 * @param {string} remark
 */
export function showStatus(headline, remark) {
  const status = byId("status");
  if (status.textContent === `${headline} ${remark}`) return;
  status.replaceChildren(make("strong", "", headline), " ", make("span", "", remark));
}

export function clearScreen() {
  for (const id of ["leave", "seats", "board", "again", "tournament"]) byId(id).hidden = true;
  for (const id of ["score", "countdown"]) setText(id, "");
}

/** @param {Screen} screen */
export function draw(screen) {
  const { view, offline } = screen;
  if (!view) return showStatus(offline || "Connecting…", "");
  /** @param {number} ms */
  const left = (ms) => Math.max(0, ms - (performance.now() - screen.viewAt));
  const { warning, countdown, match } = view;
  const headline = warning && left(warning.ms) === 0 ? warning.words : view.headline;
  const away = match?.seats.find((seat) => seat.isAway && view.isPlaying);
  if (offline) showStatus(offline, "");
  else if (screen.selected !== undefined) showStatus(headline, "Touch it again to play it.");
  else showStatus(headline, away ? `${view.remark} ${away.name} is away.` : view.remark);
  // The clocks are kept out of the status, which would otherwise be read out every second.
  const counting = countdown && !offline ? `${countdown.words} ${clock(left(countdown.ms))}` : "";
  setText("countdown", counting);
  const arena = view.arenaMs === null ? "" : ` Time left: ${clock(left(view.arenaMs))}.`;
  setText("score", (view.score ?? "") + arena);
  byId("again").hidden = !view.mayPlayAgain || screen.asked || Boolean(offline);
  byId("again").setAttribute("aria-disabled", String(screen.isPaused));
  byId("board").hidden = byId("seats").hidden = !match || view.isFinished;
  if (!match) return;
  const time = view.clockMs === null ? "to move" : clock(left(view.clockMs));
  const cards = match.seats.map((seat) => seatCard(match, seat, offline ? "" : time));
  byId("seats").replaceChildren(...cards);
  showBoard(match, screen);
}

/**
 * @param {Match} match
 * @param {Seat} seat
 * @param {string} time
 */
function seatCard(match, seat, time) {
  const toMove = seat.mark === match.turn;
  const facts = [];
  if (seat.mark === match.you) facts.push("you");
  if (seat.isProgram) facts.push("program");
  if (seat.isAway) facts.push("away");
  if (toMove && time) facts.push(time);
  const [name, small] = [make("span", "name", seat.name), make("small", "name", facts.join(" · "))];
  const card = make("li", toMove ? "to-move" : "", markLabel(seat.mark), name, small);
  card.dataset.mark = seat.mark;
  return card;
}

/**
 * @param {Match} match
 * @param {Screen} screen
 */
function showBoard(match, screen) {
  const board = byId("board");
  drawBoard(board, match, "button");
  board.classList.toggle("your-move", Boolean(screen.view?.mayMove) && !screen.offline);
  board.classList.toggle("crowded", match.size > 12);
  squaresOf(board).forEach((square, index) => {
    const isPending = index === screen.pending && match.cells[index] === ".";
    if (isPending && match.you) square.dataset.mark = match.you;
    square.classList.toggle("pending", isPending);
    square.classList.toggle("selected", index === screen.selected);
    const state = isPending ? "pending" : match.cells[index];
    const label = `${squareName(index, match.size)} ${state}`.replace(" .", "");
    if (square.getAttribute("aria-label") !== label) square.setAttribute("aria-label", label);
    square.setAttribute("aria-disabled", String(screen.isPaused || screen.asked));
    if (!square.hasAttribute("tabindex")) square.tabIndex = index === 0 ? 0 : -1;
  });
}

/**
 * This has no clocks, so it is drawn once for each view.
 * @param {View} view
 */
export function drawTournament({ table, entrants, name }) {
  const parts = [];
  if (entrants) {
    const names = `${entrants.names.length} entered: ${entrants.names.join(", ")}`;
    parts.push(make("h2", "", `Tournament ${entrants.room}`), make("p", "", names));
  }
  if (table) {
    parts.push(make("h2", "", `Final table of ${table.room}`), standingsTable(table.rows, name));
  }
  byId("tournament").hidden = parts.length === 0;
  byId("tournament").replaceChildren(...parts);
}
