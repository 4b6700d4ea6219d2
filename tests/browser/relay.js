// A slow link, which can also go dead without a word, or refuse every connection.

import { EventEmitter, once } from "node:events";
import { connect, createServer } from "node:net";

const DELAY_MS = 60;
/** The first byte of that kind of WebSocket frame. */
const PONG = 0x8a;

/** It emits "pong" when a browser answers a ping. */
export class Relay extends EventEmitter {
  /** "slow", "dead" or "down". */
  state = "slow";
  refused = 0;
  #sockets = new Set();
  #server = createServer((near) => this.#accept(near));

  async listen(serverPort) {
    this.serverPort = serverPort;
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  #accept(near) {
    if (this.state === "down") {
      this.refused += 1;
      return near.resetAndDestroy();
    }
    const far = connect(this.serverPort, "127.0.0.1");
    near.on("data", (bytes) => bytes[0] === PONG && this.emit("pong"));
    this.#passOn(near, far);
    this.#passOn(far, near);
  }

  #passOn(from, to) {
    let hasLostBytes = false;
    this.#sockets.add(from);
    from.on("error", () => {});
    from.on("data", (bytes) => {
      hasLostBytes ||= this.state === "dead";
      if (!hasLostBytes) setTimeout(() => to.write(bytes), DELAY_MS);
    });
    from.on("close", () => setTimeout(() => to.end(), DELAY_MS));
  }

  goDown() {
    this.state = "down";
    for (const socket of this.#sockets) socket.destroy();
  }

  close() {
    this.goDown();
    this.#server.close();
  }
}
