// A WebSocket that dials again by itself.

/** @import { Message } from "./types.js" */

const SILENCE_MS = 15_000;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;

/**
 * @typedef {object} Listener
 * @property {() => object} hello Makes the first message of each connection.
 * @property {(message: Message) => void} hear
 * @property {(why: string) => void} lost The link is down, and is being dialled again.
 * @property {(why: string) => void} dismissed The server has ended it for good.
 */

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #pause = FIRST_PAUSE_MS;
  #path;
  #listener;

  /**
   * @param {string} path
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
    this.#dial();
  }

  /**
   * While the link is down a message is dropped; the next hello makes up for it.
   * @param {object} message
   */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #dial() {
    this.#socket = new WebSocket(location.origin.replace("http", "ws") + this.#path);
    this.#socket.onopen = () => this.send(this.#listener.hello());
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#redial("the connection was lost");
    this.#expectMore();
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type !== "goodbye") {
      this.#pause = FIRST_PAUSE_MS;
      this.#expectMore();
      if (message.type !== "ping") this.#listener.hear(message);
    } else if (message.redial) {
      this.#redial(message.text);
    } else {
      this.close();
      this.#listener.dismissed(message.text);
    }
  }

  // In a background tab this timer is only ever late, so it raises no false alarm.
  #expectMore() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#redial("the server has gone silent"), SILENCE_MS);
  }

  /** @param {string} why */
  #redial(why) {
    this.close();
    if (this.#pause === FIRST_PAUSE_MS) this.#listener.lost(why);
    // Jitter keeps a whole class from knocking at the same instant.
    this.#timer = setTimeout(() => this.#dial(), this.#pause * (0.5 + Math.random() / 2));
    this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE_MS);
  }
}
