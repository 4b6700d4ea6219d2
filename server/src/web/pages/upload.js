// Sends one file to be checked, on a WebSocket of its own.

/** @import { Feedback, UploadMessage } from "./types.js" */

/** The server takes no larger piece. */
const PIECE_BYTES = 16 * 1024;

/**
 * @typedef {object} Listener
 * @property {(words: string) => void} progress
 * @property {(feedback: Feedback) => void} checked
 * @property {(words: string) => void} ai
 */

/** @type {WebSocket | undefined} */
let latest;

/** The server goes on with it, but this page hears no more. */
export function cancelUpload() {
  if (!latest) return;
  latest.onopen = latest.onmessage = latest.onclose = null;
  latest.close();
}

/** @type {(file: File, key: unknown, listener: Listener) => void} */
export function upload(file, key, listener) {
  cancelUpload();
  const socket = new WebSocket(new URL("check/socket", location.href).href.replace("http", "ws"));
  latest = socket;
  /** @param {string} why */
  const fail = (why) => {
    socket.onclose = null;
    socket.close();
    listener.progress(`Sorry, ${why}.`);
  };
  listener.progress(`Sending ${file.name}…`);
  socket.onopen = () => socket.send(JSON.stringify({ key, name: file.name, bytes: file.size }));
  socket.onclose = () => fail("the link was lost before the check had ended; send it again");
  socket.onmessage = async (event) => {
    /** @type {UploadMessage} */
    const message = JSON.parse(event.data);
    if (message.type === "ready") {
      const bytes = await file.arrayBuffer().catch(() => undefined);
      if (!bytes) return fail(`${file.name} cannot be read; save it, and choose it again`);
      for (let from = 0; from < bytes.byteLength; from += PIECE_BYTES) {
        socket.send(bytes.slice(from, from + PIECE_BYTES));
      }
    } else if (message.type === "queued") {
      const { place } = message;
      listener.progress(
        place ? `Waiting: you are number ${place} in the queue.` : `Checking ${file.name}…`,
      );
    } else if (message.type === "checked") {
      socket.onclose = null;
      listener.checked(message);
    } else if (message.type === "ai") {
      listener.ai(message.text);
    } else {
      fail(message.text);
    }
  };
}
