// One player's visit: the link to the server, and what each click does.

import { locate, squaresOf, stepped } from "./board.js";
import { byId } from "./dom.js";
import { Link } from "./link.js";
import { draw, drawTournament } from "./screen.js";
import { reloadWith, save, useInThisTab } from "./seats.js";

/** @import { Screen } from "./screen.js" */
/** @import { Player } from "./seats.js" */
/** @import { Goodbye, View } from "./types.js" */

/** A click this soon after a new board or result was meant for the old one. */
export const INPUT_PAUSE_MS = 400;
const TICK_MS = 250;
/** A finger cannot be trusted to hit a smaller square than this. */
const SMALL_SQUARE_PX = 40;

/** @type {(player: Player, redial: boolean) => object} */
function joinMessage({ key, name, password, vs, room, size, level, lastMatch, sawResult }, redial) {
  return { type: "join", key, name, password, vs, room, size, level, lastMatch, sawResult, redial };
}

/**
 * Tells the server that the player has left, however long the link takes to come back.
 * @param {Player} player
 * @param {Link} [link] The link that the player was using, if this page has one.
 * @returns {Promise<void>}
 */
export function quit(player, link) {
  player.hasLeft = player.mustQuit = true;
  save(player);
  return new Promise((resolve) => {
    const listener = {
      firstMessages: () => [joinMessage(player, true), { type: "quit" }],
      receive() {},
      lost() {},
      needsTls: () => location.reload(),
      dismissed() {
        save({ ...player, mustQuit: false });
        resolve();
      },
    };
    if (!link) return void new Link("socket", listener);
    link.listener = listener;
    link.send({ type: "quit" });
  });
}

export class Session {
  /** @type {Screen} */
  screen = { viewAt: 0, offline: "", asked: false, isPaused: false };
  #ticker = setInterval(() => this.#draw(), TICK_MS);
  #pauseTimer = 0;
  /** The moves, and wishes to play again, that have been sent on this connection. */
  #requestsSent = 0;

  /**
   * @param {Player} player
   * @param {(goodbye: Goodbye) => void} dismissed
   */
  constructor(player, dismissed) {
    this.player = player;
    this.link = new Link("socket", {
      firstMessages: () => {
        this.#requestsSent = 0;
        // A reload at the final table counts as a redial, so that the table is shown again.
        return [joinMessage(player, Boolean(this.screen.view || player.sawTable))];
      },
      receive: (message) => message.type === "view" && this.#receive(message),
      lost: (why) => {
        this.screen.offline = `Reconnecting: ${why}.`;
        this.#draw();
      },
      needsTls: () => reloadWith(player),
      dismissed,
    });
    this.#draw();
  }

  stopDrawing() {
    clearInterval(this.#ticker);
    clearTimeout(this.#pauseTimer);
  }

  /** @param {View} view */
  #receive(view) {
    const [old, { match }] = [this.screen.view?.match, view];
    const isNewScreen = old?.id !== match?.id || Boolean(old?.turn) !== Boolean(match?.turn);
    const selected = isNewScreen || old?.ply !== match?.ply ? undefined : this.screen.selected;
    const isPaused = isNewScreen || this.screen.isPaused;
    // A view that was sent before our request arrived does not answer it.
    const asked = view.requestsReceived < this.#requestsSent;
    this.screen = {
      view,
      viewAt: performance.now(),
      offline: "",
      asked,
      pending: asked && !isNewScreen ? this.screen.pending : undefined,
      selected,
      // News, such as an offer of a rematch, ends the stepping too.
      step: isNewScreen || view.remark !== this.screen.view?.remark ? undefined : this.screen.step,
      isPaused,
    };
    if (isNewScreen) {
      clearTimeout(this.#pauseTimer);
      this.#pauseTimer = setTimeout(() => {
        this.screen.isPaused = false;
        this.#draw();
      }, INPUT_PAUSE_MS);
    }
    this.player.givenName = view.name ?? undefined;
    this.player.lastMatch = view.lastMatch;
    this.player.sawResult = !view.isPlaying;
    this.player.sawTable = view.isFinished;
    useInThisTab(this.player);
    drawTournament(view);
    this.#draw();
  }

  #draw() {
    const [board, again] = [byId("board"), byId("again")];
    const [hadBoard, hadAgain, hadSteps] = [!board.hidden, !again.hidden, !byId("next").hidden];
    draw(this.screen);
    // Focus follows the game, so that the keyboard alone can play it.
    if (!again.hidden && !hadAgain) again.focus({ preventScroll: true });
    if (
      !board.hidden &&
      (!hadBoard || (hadAgain && again.hidden) || (hadSteps && byId("next").hidden))
    ) {
      const square = squaresOf(board).find((square) => square.tabIndex === 0);
      square?.focus({ preventScroll: true });
    }
    if (!this.screen.view?.isPlaying) byId("confirm").removeAttribute("open");
  }

  get #mayAct() {
    return !this.screen.isPaused && !this.screen.asked && !this.screen.offline;
  }

  /**
   * @param {number} index
   * @param {boolean} byTouch
   */
  choose(index, byTouch) {
    const { screen } = this;
    const match = screen.view?.match;
    if (!this.#mayAct || !screen.view?.mayMove || !match) return;
    const isSmall = byId("board").clientWidth / match.size < SMALL_SQUARE_PX;
    if (byTouch && isSmall && screen.selected !== index) {
      screen.selected = index;
    } else {
      Object.assign(screen, { pending: index, selected: undefined });
      this.#request({ type: "move", id: match.id, ply: match.ply, ...locate(index, match.size) });
    }
    this.#draw();
  }

  /**
   * This sends nothing. Tells whether there is a finished game to step through.
   * @param {number} by
   */
  step(by) {
    const match = this.screen.view?.match;
    if (!match || byId("previous").hidden) return false;
    this.screen.step = stepped(match, this.screen.step, by);
    this.#draw();
    return true;
  }

  playAgain() {
    if (!this.#mayAct || !this.screen.view?.mayPlayAgain) return;
    // Whether or not this arrives, the next connection must ask for a game too.
    this.player.lastMatch = null;
    useInThisTab(this.player);
    this.#request({ type: "again" });
    this.#draw();
  }

  /**
   * Sends a message that the server will answer. No other is sent until it has.
   * @param {object} message
   */
  #request(message) {
    this.screen.asked = true;
    this.#requestsSent += 1;
    this.link.send(message);
  }
}
