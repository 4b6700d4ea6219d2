// Draws a board for either page.

import { byId, make } from "./dom.js";

/** @import { Match } from "./types.js" */

/**
 * Keeps the squares that are there, so that focus stays where it is.
 * @param {HTMLElement} board
 * @param {Match} match
 * @param {"button" | "span"} tag
 * @param {number} [step] How many of the moves to show, if not all.
 */
export function drawBoard(board, match, tag, step = match.ply) {
  if (board.children.length !== match.cells.length) {
    board.style.setProperty("--size", String(match.size));
    board.replaceChildren(...[...match.cells].map(() => make(tag, "")));
  }
  const turned = match.turned?.number === step ? match.turned : undefined;
  squaresOf(board).forEach((square, index) => {
    square.dataset.mark = match.moves.indexOf(index) < step ? match.cells[index] : ".";
    square.classList.toggle("last", index === match.moves[step - 1]);
    square.classList.toggle("won", step === match.ply && match.line.includes(index));
    square.classList.toggle("better", index === turned?.better);
  });
}

/**
 * The step after a press of ← or →. It is undefined where the whole game shows.
 * @param {Match} match
 * @param {number | undefined} step
 * @param {number} by
 */
export function stepped(match, step, by) {
  const next = Math.max(0, (step ?? match.ply) + by);
  return next < match.ply ? next : undefined;
}

/** @type {(match: Match, step: number) => string} */
export function describeStep({ moves, cells, size, ply, turned }, step) {
  if (step === 0) return "Before the first move.";
  const square = moves[step - 1];
  const move = `Move ${step} of ${ply}: ${cells[square]} took ${squareName(square, size)}.`;
  return turned?.number === step ? `${move} ${turned.caption}` : move;
}

/**
 * Makes ← and →, and the two buttons, step through a game.
 * @param {(by: number) => boolean} step Tells whether there is a game to step through.
 */
export function listenForSteps(step) {
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.metaKey || !step(by)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  // It is heard before the board hears it, where an arrow would move the focus.
  addEventListener("keydown", onKey, { capture: true });
}

/** @param {HTMLElement} board */
export function squaresOf(board) {
  return /** @type {HTMLElement[]} */ ([...board.children]);
}

/** @type {(index: number, size: number) => {row: number, column: number}} */
export const locate = (index, size) => ({ row: Math.floor(index / size), column: index % size });

/** @type {(index: number, size: number) => string} */
export function squareName(index, size) {
  const { row, column } = locate(index, size);
  return `row ${row} column ${column}`;
}

/**
 * Makes the board one stop for the Tab key, with the arrow keys moving inside it.
 * @param {HTMLElement} board
 * @param {(index: number, byTouch: boolean) => void} choose
 */
export function makePlayable(board, choose) {
  /** @param {Event} event */
  const indexOf = (event) => squaresOf(board).findIndex((square) => square === event.target);
  // Not every browser says in a click what made it.
  let byTouch = false;
  board.addEventListener("pointerdown", (event) => (byTouch = event.pointerType === "touch"));
  board.addEventListener("click", (event) => {
    if (indexOf(event) >= 0) choose(indexOf(event), byTouch);
    byTouch = false;
  });
  board.addEventListener("focusin", (event) => {
    for (const square of squaresOf(board)) square.tabIndex = square === event.target ? 0 : -1;
  });
  board.addEventListener("keydown", (event) => {
    /** @type {Record<string, number[] | undefined>} */
    const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    const step = steps[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const size = Math.sqrt(board.children.length);
    const { row, column } = locate(indexOf(event), size);
    /** @param {number} index */
    const onBoard = (index) => Math.max(0, Math.min(size - 1, index));
    squaresOf(board)[onBoard(row + step[0]) * size + onBoard(column + step[1])].focus();
  });
}
