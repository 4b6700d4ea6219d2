// What the server has told this player, and how the page shows it.

import { drawBoard, squareName, squaresOf } from "./board.js";
import { byId, make, markLabel, standingsTable } from "./dom.js";

/** @import { Match, Message, Seat } from "./types.js" */

const WARNING_MS = 15_000;

export class Game {
  /** @type {Match | undefined} */
  match;
  /** A move or a wish to play again has been sent, and not yet answered. */
  #asked = false;
  inTournament = false;
  #finished = false;
  #matchAt = 0;
  /** @type {{whom: string, aiAt: number | null, remark: string} | undefined} */
  #waiting;
  #offline = "";
  #remark = "";
  #standing = "";
  /** In a tournament the next match replaces a finished one at once. */
  #lastResult = "";

  get isLive() {
    return Boolean(this.match?.turn) && !this.#waiting && !this.#finished;
  }

  get canAct() {
    return !this.#asked && !this.#offline && !this.#waiting && !this.#finished;
  }

  awaitAnswer() {
    this.#asked = true;
    this.#remark = "";
  }

  /** @param {string} why */
  lose(why) {
    this.#offline = `Reconnecting: ${why}.`;
    this.#asked = false;
  }

  /** @param {Message} message */
  hear(message) {
    switch (message.type) {
      case "waiting":
        this.#waiting = {
          whom: message.whom,
          aiAt: message.aiInMs && Date.now() + message.aiInMs,
          remark: this.#remark,
        };
        this.#offline = this.#remark = "";
        this.#asked = false;
        break;
      case "match":
        this.#see(message.match);
        break;
      case "refused":
        this.#remark = `Sorry, ${message.text}.`;
        this.#asked = false;
        break;
      case "notice":
        this.#remark = message.text;
        break;
      case "rematch":
        this.#remark = `${this.#opponent()?.name} would like a rematch.`;
        break;
      case "entrants":
        this.inTournament = true;
        showTournament(
          message.room,
          make("p", "", `${message.names.length} entered: ${message.names.join(", ")}`),
        );
        break;
      case "rank":
        this.#standing = `Rank ${message.standing.rank} of ${message.of}, points ${message.standing.points}.`;
        break;
      case "table":
        this.#finished = true;
        this.#offline = this.#remark = "";
        this.inTournament = false;
        showTournament(message.room, standingsTable(message.standings));
    }
  }

  /** @param {Match} match */
  #see(match) {
    const old = this.match;
    const changed = old?.id !== match.id || old.ply !== match.ply || old.turn !== match.turn;
    if (changed) this.#asked = false;
    // What was said about the terms of a new match stays until its first move.
    if (changed && old?.id === match.id) this.#remark = "";
    if (match.result) {
      const winner = match.seats.find((seat) => seat.mark === match.winner);
      this.#lastResult = `Last game: ${winner?.name ?? "nobody"} won.`;
    }
    this.match = match;
    this.#matchAt = Date.now();
    this.#waiting = undefined;
    this.#offline = "";
  }

  #opponent() {
    return this.match?.seats.find((seat) => seat.mark !== this.match?.you);
  }

  /** @param {number | null} clockMs One of the match's clocks. */
  #left(clockMs) {
    return clockMs === null ? Infinity : Math.max(0, clockMs - (Date.now() - this.#matchAt));
  }

  /** Called for every message, and a few times a second for the clocks. */
  draw() {
    const { match } = this;
    const hideBoard = !match || this.#finished;
    byId("board").hidden = byId("seats").hidden = hideBoard;
    showStatus(this.#headline(), this.#details());
    byId("countdown").textContent = this.#countdown();
    byId("again").hidden = !(
      match?.result &&
      this.canAct &&
      !match.tournament &&
      !this.inTournament
    );
    byId("score").textContent = hideBoard
      ? ""
      : match.tournament
        ? this.#standing
        : scoreLine(match);
    if (hideBoard) return;
    byId("seats").replaceChildren(...match.seats.map((seat) => this.#seatCard(match, seat)));
    showBoard(match, this.canAct && match.turn === match.you);
  }

  #headline() {
    const { match } = this;
    if (this.#offline) return this.#offline;
    if (this.#finished) return "The tournament is over.";
    if (this.#waiting) return `Waiting for ${this.#waiting.whom}.`;
    if (!match) return "Connecting…";
    if (match.result) return match.result;
    if (match.turn !== match.you) return `Now it's ${match.turn}'s turn!`;
    return this.#left(match.clockMs) <= WARNING_MS
      ? "Your move: hurry, or you lose on time!"
      : "Your move";
  }

  /** All that a player who cannot see the board needs to follow the game. */
  #details() {
    const { match } = this;
    const opponent = this.#opponent();
    if (this.#waiting && !this.#finished) {
      return `${this.#lastResult} ${this.#remark || this.#waiting.remark}`;
    }
    if (!match || !opponent || this.#finished) return this.#remark;
    const { last, size } = match;
    const sentences = [
      match.ply < 2 && match.turn && this.#lastResult,
      match.ply < 2 && match.turn && `You are ${match.you}, playing ${opponent.name}.`,
      match.ply < 2 && match.turn && size > 3 && `${match.win} in a row wins.`,
      last !== null && !this.#remark && `${match.cells[last]} took ${squareName(last, size)}.`,
      opponent.heldMs !== null && `${opponent.name} is away.`,
      match.explanation,
      this.#remark,
    ];
    return sentences.filter(Boolean).join(" ");
  }

  /** Kept out of the status, which a screen reader would otherwise read out every second. */
  #countdown() {
    const aiAt = this.#waiting?.aiAt;
    return aiAt && !this.#offline
      ? `The AI steps in after ${seconds(Math.max(0, aiAt - Date.now()))} s.`
      : "";
  }

  /**
   * @param {Match} match
   * @param {Seat} seat
   */
  #seatCard(match, seat) {
    const toMove = seat.mark === match.turn;
    const facts = [
      seat.mark === match.you && "you",
      seat.program && "program",
      seat.heldMs !== null && `seat held ${clock(this.#left(seat.heldMs))}`,
      toMove &&
        !this.#offline &&
        (match.clockMs === null ? "to move" : clock(this.#left(match.clockMs))),
    ];
    const [name, small] = [
      make("span", "name", seat.name),
      make("small", "", facts.filter(Boolean).join(" · ")),
    ];
    const card = make("li", toMove ? "to-move" : "", markLabel(seat.mark), name, small);
    card.dataset.mark = seat.mark;
    return card;
  }
}

/** @param {number} ms */
const seconds = (ms) => Math.ceil(ms / 1000);

/** @param {number} ms */
const clock = (ms) =>
  `${Math.floor(seconds(ms) / 60)}:${String(seconds(ms) % 60).padStart(2, "0")}`;

/** @param {Match} match */
function scoreLine({ seats: [x, o], ties }) {
  return `Score: ${x.name} ${x.wins}, ${o.name} ${o.wins}, ties ${ties}.`;
}

/**
 * Leaves an unchanged status alone, because every change is read aloud.
 * @param {string} headline
 * @param {string} details
 */
export function showStatus(headline, details) {
  const status = byId("status");
  if (status.textContent === `${headline} ${details}`) return;
  status.replaceChildren(make("strong", "", headline), " ", make("span", "", details));
}

/**
 * @param {Match} match
 * @param {boolean} yourMove
 */
function showBoard(match, yourMove) {
  const board = byId("board");
  drawBoard(board, match, "button");
  board.classList.toggle("your-move", yourMove);
  board.classList.toggle("crowded", match.size > 12);
  squaresOf(board).forEach((square, index) => {
    const label = `${squareName(index, match.size)} ${match.cells[index]}`.replace(" .", "");
    if (square.getAttribute("aria-label") !== label) square.setAttribute("aria-label", label);
    if (!square.hasAttribute("tabindex")) square.tabIndex = index === 0 ? 0 : -1;
  });
}

/**
 * @param {string} room
 * @param {HTMLElement} content
 */
function showTournament(room, content) {
  byId("tournament").hidden = false;
  byId("tournament").replaceChildren(make("h2", "", `Tournament ${room}`), content);
}
