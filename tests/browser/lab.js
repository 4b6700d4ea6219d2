// The real programs and a real Chromium, for one test.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { CHROMIUM, CHROMIUM_FLAGS, Programs } from "./programs.js";

let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS });
});

after(() => browser.close());

class Lab extends Programs {
  contexts = [];
  problems = [];

  /** One person's browser. Its tabs share their storage. */
  async device(options) {
    const context = await browser.newContext(options);
    this.contexts.push(context);
    context.on("weberror", (error) => this.problems.push(error.error().message));
    context.on("console", (message) => {
      // Chromium logs each dial that is refused, and no script can stop it.
      const refusedDial =
        this.restarted && /^WebSocket connection to .* failed|net::ERR_/.test(message.text());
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
    await super.close();
  }
}

/** Every story also fails on a console error, or a request to anywhere else. */
export function story(name, flags, body) {
  test(name, { timeout: 120_000 }, async (context) => {
    const lab = new Lab();
    context.after(() => lab.close());
    await lab.serve(flags);
    await body(lab, context);
    assert.deepEqual(lab.problems, []);
  });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const says = (page, words) => page.getByRole("status").filter({ hasText: words }).waitFor();

/**
 * For what shows only for a moment, which a busy test could miss. It starts to look now, and
 * returns a function that waits until an element has had these words.
 */
export async function lookOutFor(page, selector, words) {
  const seen = await page.evaluateHandle(
    ([selector, words]) => ({
      promise: new Promise((resolve) => {
        const hasWords = (element) => element.textContent.includes(words);
        const look = () => [...document.querySelectorAll(selector)].some(hasWords) && resolve();
        new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
      }),
    }),
    [selector, words],
  );
  return () => seen.evaluate((it) => it.promise);
}

/** Waits until the page takes input again, after a new board or prompt. */
export const ready = (page) => page.locator("#board [aria-disabled=false]").first().waitFor();

/** Waits until the lobby shows, and takes input. */
export const inLobby = (page) => page.locator("#lobby[aria-busy=false]:visible").waitFor();

export async function leaveLobby(page) {
  await inLobby(page);
  await button(page, "Leave").click();
}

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
