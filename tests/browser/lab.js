// A real server, real terminal clients and a real Chromium, for one test.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

const { TTT, TTT_SERVER, CHROMIUM, PATH } = process.env;
// Unlike localhost, this name is no secure context, just as a lab's address is none.
const HOST = "lab.test";

let browser;

before(async () => {
  const onPath = PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const args = [
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND`,
    "--no-proxy-server",
  ];
  browser = await chromium.launch({ executablePath: CHROMIUM ?? onPath.find(existsSync), args });
});

after(() => browser.close());

class Lab {
  home = mkdtempSync(join(tmpdir(), "ttt-"));
  env = { PATH, HOME: this.home };
  children = [];
  contexts = [];
  problems = [];
  port = 0;

  start(program, args) {
    const child = spawn(program, args, { env: this.env, stdio: ["pipe", "pipe", "ignore"] });
    this.children.push(child);
    let unread = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (unread += text));
    child.expect = async (words) => {
      while (!unread.includes(words)) await once(child.stdout, "data");
      const read = unread.slice(0, unread.indexOf(words) + words.length);
      unread = unread.slice(read.length);
      return read;
    };
    return child;
  }

  async serve(flags) {
    this.flags = flags;
    this.server = this.start(TTT_SERVER, ["--listen", `127.0.0.1:${this.port}`, ...flags]);
    this.port = Number((await this.server.expect("\n")).split(":").pop());
    this.origin = `http://${HOST}:${this.port}`;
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
    return this.start(TTT, ["join", `127.0.0.1:${this.port}`, ...args]);
  }

  /** One person's browser. Its tabs share their storage. */
  async device(options) {
    const context = await browser.newContext(options);
    this.contexts.push(context);
    context.on("weberror", (error) => this.problems.push(error.error().message));
    context.on("console", (message) => {
      // Chromium logs each dial that is refused, and no script can stop it.
      const refusedDial =
        this.restarted && /^WebSocket connection to .* failed/.test(message.text());
      if (message.type() === "error" && !refusedDial) this.problems.push(message.text());
    });
    context.on(
      "request",
      (request) => request.url().startsWith(this.origin) || this.problems.push(request.url()),
    );
    return context;
  }

  async open(path, device) {
    const page = await (device ?? (await this.device())).newPage();
    await page.goto(this.origin + path);
    return page;
  }

  async player(query, device) {
    const page = await this.open(`/?${new URLSearchParams(query)}`, device);
    await button(page, "Play").click();
    return page;
  }

  async close() {
    await Promise.all(this.contexts.map((context) => context.close()));
    const running = this.children.filter((child) => child.kill("SIGKILL"));
    await Promise.all(running.map((child) => once(child, "exit")));
    rmSync(this.home, { recursive: true });
  }
}

/** Every story also fails on a console error, or a request to anywhere else. */
export function story(name, flags, body) {
  test(name, { timeout: 120_000 }, async (context) => {
    const lab = new Lab();
    context.after(() => lab.close());
    await lab.serve(flags);
    await body(lab);
    assert.deepEqual(lab.problems, []);
  });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const says = (page, words) => page.getByRole("status").filter({ hasText: words }).waitFor();

/** Waits for the turn, clicks the square, and waits for the mark. */
export async function move(page, row, column) {
  await says(page, "Your move");
  await button(page, `row ${row} column ${column}`).click();
  await page
    .getByRole("button", { name: new RegExp(`^row ${row} column ${column} [XO]$`) })
    .waitFor();
}

/** Whoever is to move takes the top row. Returns the winner's page. */
export async function playOut(pages) {
  await Promise.all(pages.map((page) => says(page, "You are")));
  const secondStarts = (await pages[1].getByRole("status").textContent()).includes("Your move");
  const [first, second] = secondStarts ? pages.toReversed() : pages;
  for (const column of [0, 1]) {
    await move(first, 0, column);
    await move(second, 1, column);
  }
  await says(first, "Your move");
  await button(first, "row 0 column 2").click();
  return first;
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => globalThis.axe.run());
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
  }
}
