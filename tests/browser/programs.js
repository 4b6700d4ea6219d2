// A real server and real terminal clients, for one test.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const { TTT, TTT_SERVER, PATH } = process.env;
/** In a network namespace, a test can reach the server as another machine would. */
const IP = process.env.TTT_IP ?? "127.0.0.1";
/** How long a test waits for a program's words. It is less than a story has, so the cause is told. */
const PATIENCE_MS = 60_000;

// Unlike localhost, this name is no secure context, just as a lab's address is none.
export const HOST = "lab.test";

// The shell draws pages as the whole browser does, with half the processor time.
export const CHROMIUM = onPath("chromium-headless-shell") ?? onPath("chromium");

export const CHROMIUM_FLAGS = [
  `--host-resolver-rules=MAP ${HOST} ${IP}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
  "--no-proxy-server",
];

export function onPath(program) {
  return PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

export class Programs {
  home = mkdtempSync(join(tmpdir(), "ttt-"));
  env = { PATH, HOME: this.home };
  children = [];
  port = 0;

  start(program, args) {
    const child = spawn(program, args, { env: this.env, stdio: ["pipe", "pipe", "ignore"] });
    this.children.push(child);
    let unread = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (unread += text));
    child.expect = async (words) => {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      while (!unread.includes(words)) {
        await once(child.stdout, "data", { signal }).catch(() => {
          throw new Error(`${args.join(" ")} never said "${words}". It said:\n${unread}`);
        });
      }
      const read = unread.slice(0, unread.indexOf(words) + words.length);
      unread = unread.slice(read.length);
      return read;
    };
    return child;
  }

  async serve(flags) {
    this.flags = flags;
    this.server = this.start(TTT_SERVER, ["--listen", `${IP}:${this.port}`, ...flags]);
    this.port = Number((await this.server.expect("\n")).split(":").pop());
    this.origin = `${flags.includes("--cert") ? "https" : "http"}://${HOST}:${this.port}`;
  }

  async restart(whileDown) {
    this.restarted = true;
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
    await whileDown();
    await this.serve(this.flags);
  }

  instructor(...args) {
    return execFileSync(TTT_SERVER, args, { env: this.env, encoding: "utf8" });
  }

  terminal(...args) {
    return this.start(TTT, ["join", `${IP}:${this.port}`, ...args]);
  }

  async close() {
    const running = this.children.filter((child) => child.kill("SIGKILL"));
    await Promise.all(running.map((child) => once(child, "exit")));
    rmSync(this.home, { recursive: true });
  }
}
