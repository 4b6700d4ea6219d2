// A WebSocket that dials again by itself.

/** @import { Enlarged, Goodbye, Lesson, Message, View, Wall } from "./types.js" */

const SILENCE_MS = 15_000;
/** A server whose disk is slow still pings within 5 s, so a longer wait means a dead link. */
const ANSWER_MS = 6000;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;
const UPGRADE_REQUIRED = 426;

/**
 * @typedef {object} Listener
 * @property {() => object[]} firstMessages What to send at the start of each connection.
 * @property {(message: View | Lesson | Wall | Enlarged) => void} receive
 * @property {(why: string) => void} lost The link is down, and is being dialled again.
 * @property {(goodbye: Goodbye) => void} dismissed The server has ended it for good.
 * @property {() => void} needsTls The server has gained a certificate. A reload leads to it.
 */

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {AbortController | undefined} */
  #probe;
  #timer = 0;
  #pause = FIRST_PAUSE_MS;
  #url;

  /**
   * @param {string} path It is relative to the page, which a proxy may serve under a prefix.
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#url = new URL(path, location.href).href.replace("http", "ws");
    this.listener = listener;
    this.#dial();
  }

  /**
   * While the link is down a message is dropped. The next connection makes up for it.
   * @param {object} message
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    this.#giveUpAfter(ANSWER_MS);
  }

  close() {
    clearTimeout(this.#timer);
    this.#probe?.abort();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #dial() {
    this.#socket = new WebSocket(this.#url);
    this.#socket.onopen = () => {
      for (const message of this.listener.firstMessages()) this.send(message);
      this.#giveUpAfter(SILENCE_MS);
    };
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#redial("the connection was lost");
    this.#giveUpAfter(SILENCE_MS);
  }

  /** Firefox delays a WebSocket for up to a minute after failures, so a request goes first. */
  async #probeAndDial() {
    const probe = new AbortController();
    this.#probe = probe;
    this.#giveUpAfter(ANSWER_MS);
    const request = fetch("icon.svg", { method: "HEAD", cache: "no-store", signal: probe.signal });
    const response = await request.catch(() => undefined);
    if (probe.signal.aborted) return;
    if (response?.status === UPGRADE_REQUIRED) {
      this.close();
      this.listener.needsTls();
    } else if (response && response.status < 500) this.#dial();
    else this.#redial("the connection was lost");
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type !== "goodbye") {
      this.#pause = FIRST_PAUSE_MS;
      this.#giveUpAfter(SILENCE_MS);
      if (message.type !== "ping") this.listener.receive(message);
    } else if (message.redial) {
      this.#redial(message.text);
    } else {
      this.close();
      this.listener.dismissed(message);
    }
  }

  /**
   * In a background tab this timer is only ever late, so it raises no false alarm.
   * @param {number} ms
   */
  #giveUpAfter(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#redial("the server has gone silent"), ms);
  }

  /** @param {string} why */
  #redial(why) {
    this.close();
    if (this.#pause === FIRST_PAUSE_MS) this.listener.lost(why);
    // The random part keeps a whole class from dialling at the same instant.
    this.#timer = setTimeout(() => this.#probeAndDial(), this.#pause * (0.5 + Math.random() / 2));
    this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE_MS);
  }
}
