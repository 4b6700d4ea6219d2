// One player's visit: the link to the server, and what each click does.

import { INPUT_PAUSE_MS } from "./aim.js";
import { locate, squaresOf, stepped } from "./board.js";
import { byId } from "./dom.js";
import { Link } from "./link.js";
import { drawChallenge, drawLobby } from "./lobby.js";
import { draw, drawFinalTable, showQuestion } from "./screen.js";
import { reloadWith, save, useInThisTab } from "./seats.js";
import { drawWork, receiveLesson } from "./work.js";

/** @import { Screen } from "./screen.js" */
/** @import { Player } from "./seats.js" */
/** @import { Choice, Goodbye, View } from "./types.js" */

const TICK_MS = 250;
/** A finger cannot be trusted to hit a smaller square than this. */
const SMALL_SQUARE_PX = 40;

/** @type {(player: Player, redial: boolean) => object} */
function joinMessage(player, redial) {
  const { key, name, password, vs, room, size, level, lastMatch, sawResult, resume } = player;
  const form = { key, name, password, vs, room, size, level };
  return { type: "join", ...form, lastMatch, sawResult, resume, redial };
}

function wasReloaded() {
  const entries = performance.getEntriesByType("navigation");
  return entries.some((entry) => "type" in entry && entry.type === "reload");
}

/** @type {(a: unknown, b: unknown) => boolean} */
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * Tells the server that the player has left, however long the link takes to come back.
 * @param {Player} player
 * @param {Link} [link] The link that the player was using, if this page has one.
 * @returns {Promise<void>}
 */
export function quit(player, link) {
  player.hasLeft = player.mustQuit = true;
  player.resume = undefined;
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
  screen = { viewAt: 0, offline: "", asked: false, isSettling: false };
  #ticker = setInterval(() => this.#draw(), TICK_MS);
  #settleTimer = 0;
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
        // A reload is no new wish, so it counts as a redial. So does a return to the final table.
        const goesOn = this.screen.view || player.sawTable || (wasReloaded() && player.resume);
        return [joinMessage(player, Boolean(goesOn))];
      },
      receive: (message) => {
        if (message.type === "lesson") receiveLesson(message, player);
        if (message.type === "view") this.#receive(message);
      },
      lost: (why) => {
        this.screen.offline = `Reconnecting: ${why}.`;
        drawChallenge(undefined);
        this.#draw();
      },
      needsTls: () => reloadWith(player),
      dismissed,
    });
    this.#draw();
  }

  stopDrawing() {
    clearInterval(this.#ticker);
    clearTimeout(this.#settleTimer);
  }

  /** @param {View} view */
  #receive(view) {
    const old = this.screen;
    const isNewScene = !isSame(old.view?.scene, view.scene);
    const isSameBoard = !isNewScene && old.view?.match?.ply === view.match?.ply;
    // A view that was sent before our request arrived does not answer it.
    const asked = view.requestsReceived < this.#requestsSent;
    this.screen = {
      view,
      viewAt: performance.now(),
      offline: "",
      asked,
      pending: asked && !isNewScene ? old.pending : undefined,
      selected: isSameBoard ? old.selected : undefined,
      step: isNewScene ? undefined : old.step,
      note: isSameBoard && view.isPaused ? old.note : undefined,
      isSettling: old.isSettling,
    };
    // A long line from the instructor can make the board smaller.
    if (view.match && view.announcement && view.announcement !== old.view?.announcement) {
      this.settle();
    }
    // What stood in the lobby's corner has gone or moved, and uncovered other buttons.
    const hasLostChallenge = old.view?.challenge && !view.challenge;
    const tournaments = [old.view, view].map((one) => one?.lobby?.tournaments.length);
    if (view.lobby && (hasLostChallenge || tournaments[0] !== tournaments[1])) this.settle();
    if (isNewScene) {
      showQuestion(false);
      this.settle();
      scrollTo(0, 0);
    }
    this.player.resume = view.resume;
    this.player.givenName = view.name ?? undefined;
    this.player.lastMatch = view.lastMatch;
    this.player.sawResult = !view.isPlaying;
    this.player.sawTable = view.isFinished;
    useInThisTab(this.player);
    drawFinalTable(view);
    drawLobby(view);
    drawWork(view);
    drawChallenge(view.challenge);
    this.#draw();
  }

  /** Ignores input for a moment, because it was meant for what the page showed before. */
  settle() {
    this.screen.isSettling = true;
    clearTimeout(this.#settleTimer);
    this.#settleTimer = setTimeout(() => {
      this.screen.isSettling = false;
      this.#draw();
    }, INPUT_PAUSE_MS);
  }

  #draw() {
    const board = byId("board");
    const offersAgain = () =>
      !byId("actions").hidden && !byId("again").classList.contains("unused");
    const showsLiveGame = () => !board.hidden && byId("actions").hidden;
    const hadAgain = offersAgain();
    const hadLiveGame = showsLiveGame();
    draw(this.screen);
    byId("lobby").setAttribute("aria-busy", String(!this.#mayAct));
    // Focus follows the game, so that the keyboard alone can play it.
    if (offersAgain() && !hadAgain) byId("again").focus({ preventScroll: true });
    if (showsLiveGame() && !hadLiveGame) {
      const square = squaresOf(board).find((square) => square.tabIndex === 0);
      square?.focus({ preventScroll: true });
    }
  }

  get #mayAct() {
    return !this.screen.isSettling && !this.screen.asked && !this.screen.offline;
  }

  /**
   * @param {number} index
   * @param {boolean} byTouch
   */
  chooseSquare(index, byTouch) {
    const { screen } = this;
    const match = screen.view?.match;
    if (screen.view?.isPlaying && screen.view.isPaused) {
      screen.note = "You can move when the instructor goes on.";
      this.#draw();
    }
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
    if (!match || byId("actions").hidden) return false;
    this.screen.step = stepped(match, this.screen.step, by);
    this.#draw();
    return true;
  }

  /** @param {Choice} choice */
  choose(choice) {
    const isTyping = typeof choice === "object" && "Find" in choice;
    if (!this.#mayAct && !isTyping) return;
    this.link.send({ type: "choose", choice });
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
