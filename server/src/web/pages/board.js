// Draws a board for either page.

import { make } from "./dom.js";

/** @import { Match } from "./types.js" */

/**
 * Keeps the squares that are there, so that focus stays where it is.
 * @param {HTMLElement} board
 * @param {Match} match
 * @param {"button" | "span"} tag
 */
export function drawBoard(board, match, tag) {
  if (board.children.length !== match.cells.length) {
    board.style.setProperty("--size", String(match.size));
    board.replaceChildren(...[...match.cells].map(() => make(tag, "")));
  }
  squaresOf(board).forEach((square, index) => {
    square.dataset.mark = match.cells[index];
    square.classList.toggle("last", index === match.last);
    square.classList.toggle("won", match.line.includes(index));
  });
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
