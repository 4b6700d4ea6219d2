// Draws the view that the server sends. Only the clocks move on between two views.

import { describeStep, drawBoard, locate, squareName, squaresOf } from "./board.js";
import { byId, clock, make, markLabel, setText, shrinkToFit, standingsTable } from "./dom.js";
import { drawChallenge, drawLobby } from "./lobby.js";
import { drawWork, forgetLesson, lessonName } from "./work.js";

/** @import { Match, Seat, View } from "./types.js" */

const TITLE = document.title;

/**
 * @typedef {object} Screen
 * @property {View} [view]
 * @property {number} viewAt
 * @property {string} offline While the link is down, the line that says so.
 * @property {boolean} asked A move or a wish to play again has been sent, and not yet answered.
 * @property {number} [pending] The square of that move.
 * @property {number} [selected] A small square that has been touched once.
 * @property {number} [step] While a finished game is stepped through, the moves that are shown.
 * @property {string} [note] The answer to a touch of the board in a pause.
 * @property {boolean} isSettling Input is ignored, because the screen has only just changed.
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
  showGame(false);
  for (const id of ["leave", "actions", "tournament"]) byId(id).hidden = true;
  drawLobby(undefined);
  drawWork(undefined);
  forgetLesson();
  drawChallenge(undefined);
  for (const id of ["score", "countdown", "announcement"]) setText(id, "");
  setText("heading", TITLE);
  document.body.classList.remove("offline");
  document.title = TITLE;
}

/**
 * Asks whether to resign. Safari 15 has no showModal, so the dialog is opened by its attribute.
 * @param {boolean} isShown
 */
export function showQuestion(isShown) {
  byId("confirm").toggleAttribute("open", isShown);
  document.body.classList.toggle("asking", isShown);
}

/** @param {boolean} isShown */
function showGame(isShown) {
  for (const id of ["opponent", "board", "own"]) byId(id).hidden = !isShown;
  document.body.classList.toggle("game", isShown);
}

/** @param {Screen} screen */
export function draw(screen) {
  const { view, offline } = screen;
  if (!view) return showStatus(offline || "Connecting…", "");
  const age = performance.now() - screen.viewAt;
  /** @param {number} ms */
  const left = (ms) => (view.isPaused ? ms : Math.max(0, ms - age));
  const isOld = view.announcementMs !== null && age > view.announcementMs;
  setText("announcement", isOld ? "" : (view.announcement ?? ""));
  // The board gives way to a long line, so that everything stays in view.
  document.body.style.setProperty("--announcement", `${byId("announcement").offsetHeight}px`);
  document.body.classList.toggle("offline", Boolean(offline));
  const heading = view.scene === "Work" ? lessonName() : TITLE;
  setText("heading", view.lobby ? `Lobby. You are ${view.name}.` : heading);
  const { warning, countdown, verdict, match } = view;
  const isUrgent = warning !== null && left(warning.ms) === 0;
  const headline = isUrgent ? warning.words : view.headline;
  const away = match?.seats.find((seat) => seat.isAway && view.isPlaying);
  const sentences = [screen.note, view.remark, away && `${away.name} is away.`];
  const remark = sentences.filter(Boolean).join(" ");
  if (offline) showStatus(offline, "");
  else if (screen.selected !== undefined) showStatus(headline, "Touch it again to play it.");
  else if (match && screen.step !== undefined)
    showStatus(
      verdict ?? headline,
      `${describeStep(match, screen.step)} ${view.rematchOffer ?? ""}`,
    );
  else if (verdict) showStatus(verdict, `${headline} ${remark}`);
  else showStatus(headline, remark);
  const isOwnMove = view.mayMove && !offline;
  byId("status").classList.toggle(
    "large",
    !offline && (verdict !== null || (isOwnMove && !isUrgent)),
  );
  const news = isOwnMove ? "Your move" : newsOf(view);
  document.title = news ? `${news} · ${TITLE}` : TITLE;
  // The clocks are kept out of the status, which would otherwise be read out every second.
  const counting = countdown && !offline ? `${countdown.words} ${clock(left(countdown.ms))}` : "";
  setText("countdown", counting);
  const arena = view.arenaMs === null ? "" : ` Time left: ${clock(left(view.arenaMs))}.`;
  setText("score", (view.score ?? "") + arena);
  byId("score").classList.toggle("standing", match?.seats[0].wins === null);
  byId("score").classList.toggle("running", match?.seats[0].wins !== null);
  const leadsHome = view.wayOut !== null && !offline;
  const [home, toHome] = view.work ? ["Work", "Go to your work"] : ["Lobby", "Go to the lobby"];
  setText("leave", leadsHome ? home : "Leave");
  setText("question", `${leadsHome ? toHome : "Leave"}, and give up this game?`);
  byId("leave").setAttribute("aria-disabled", String(screen.isSettling && !view.isPlaying));
  byId("actions").hidden = !match || match.turn !== null;
  byId("again").classList.toggle("unused", !view.mayPlayAgain || screen.asked || Boolean(offline));
  byId("again").setAttribute("aria-disabled", String(screen.isSettling));
  for (const id of ["previous", "next"]) byId(id).classList.toggle("unused", match?.ply === 0);
  showGame(match !== null);
  if (!match) return;
  let time = view.clockMs === null || offline ? "" : clock(left(view.clockMs));
  if (view.isPaused) time = `paused ${time}`;
  for (const seat of match.seats) drawSeat(match, seat, time);
  showBoard(match, screen);
}

/**
 * For the title, which is all that shows of a tab behind an editor.
 * @param {View} view
 */
function newsOf(view) {
  if (view.isInvited) return `${view.challenge?.label} ${view.challenge?.detail}`;
  return view.work && view.isPlaying ? "You are in a game" : view.verdict;
}

/**
 * @param {Match} match
 * @param {Seat} seat
 * @param {string} time
 */
function drawSeat(match, seat, time) {
  const card = byId(seat.mark === (match.you ?? "X") ? "own" : "opponent");
  const toMove = seat.mark === match.turn;
  const facts = [];
  if (seat.mark === match.you) facts.push("you");
  if (seat.isProgram) facts.push("program");
  if (seat.isAway) facts.push("away");
  if (seat.wins !== null) facts.push(seat.wins === 1 ? "1 win" : `${seat.wins} wins`);
  if (seat.wins !== null && match.ties > 0)
    facts.push(match.ties === 1 ? "1 tie" : `${match.ties} ties`);
  const state = seat.mark === match.winner ? "★ won" : toMove ? time || "to move" : "";
  const name = make("span", "name", seat.name);
  const parts = [
    markLabel(seat.mark),
    name,
    make("small", "", facts.join(" · ")),
    make("strong", "", state),
  ];
  card.replaceChildren(...parts);
  card.dataset.mark = seat.mark;
  card.classList.toggle("to-move", toMove);
  shrinkToFit([name]);
}

/**
 * @param {Match} match
 * @param {Screen} screen
 */
function showBoard(match, screen) {
  const board = byId("board");
  drawBoard(board, match, "button", screen.step);
  board.classList.toggle("your-move", Boolean(screen.view?.mayMove) && !screen.offline);
  const isStill = Boolean(screen.offline || screen.view?.isPaused);
  board.classList.toggle("still", isStill && match.turn !== null);
  board.classList.toggle("crowded", match.size > 12);
  squaresOf(board).forEach((square, index) => {
    const isPending = index === screen.pending && match.cells[index] === ".";
    if (isPending && match.you) square.dataset.mark = match.you;
    square.classList.toggle("pending", isPending);
    square.classList.toggle("selected", index === screen.selected);
    const state = isPending ? "pending" : square.dataset.mark;
    const label = `${squareName(index, match.size)} ${state}`.replace(" .", "");
    if (square.getAttribute("aria-label") !== label) square.setAttribute("aria-label", label);
    square.setAttribute("aria-disabled", String(screen.isSettling || screen.asked));
    if (!square.hasAttribute("tabindex")) setUpSquare(square, index, match.size);
  });
}

/**
 * The style sheet shows the number, so that it is no part of the square's name.
 * @type {(side: string, number: number) => HTMLElement}
 */
function numberLabel(side, number) {
  const label = make("i", side);
  label.dataset.number = String(number);
  return label;
}

/** @type {(square: HTMLElement, index: number, size: number) => void} */
function setUpSquare(square, index, size) {
  square.tabIndex = index === 0 ? 0 : -1;
  const { row, column } = locate(index, size);
  if (row === 0) square.append(numberLabel("column", column));
  if (column === 0) square.append(numberLabel("row", row));
}

/**
 * This has no clocks, so it is drawn once for each view.
 * @param {View} view
 */
export function drawFinalTable({ table, name }) {
  const area = byId("tournament");
  area.hidden = !table;
  if (!table) return area.replaceChildren();
  const title = make("h2", "", `Final table of ${table.room}`);
  area.replaceChildren(title, standingsTable(table.rows, name));
}
