// Runs a story in Chromium and in Firefox, over a link that delays and can drop.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import puppeteer from "puppeteer-core";

import { CHROMIUM, CHROMIUM_FLAGS, Programs, onPath } from "./programs.js";
import { Relay } from "./relay.js";

// Chromium refuses to start as root with its sandbox on.
const AS_ROOT = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

const BROWSERS = {
  Chromium: { executablePath: CHROMIUM, args: [...CHROMIUM_FLAGS, ...AS_ROOT] },
  Firefox: { browser: "firefox", executablePath: onPath("firefox-esr") },
};

export function story(name, body, preferences, flags = []) {
  for (const [browserName, options] of Object.entries(BROWSERS)) {
    test(`${browserName}: ${name}`, { timeout: 300_000 }, async (context) => {
      const [lab, relay] = [new Programs(), new Relay()];
      const extraPrefsFirefox = { "network.dns.disabled": true, ...preferences };
      const browser = await puppeteer.launch({ ...options, extraPrefsFirefox, timeout: 160_000 });
      context.after(() => Promise.all([browser.close(), lab.close(), relay.close()]));
      await lab.serve(flags);
      const origin = await relay.listen(lab.port);
      async function open(path, viewport) {
        const page = await (await browser.createBrowserContext()).newPage();
        if (viewport) await page.setViewport(viewport);
        await page.goto(origin + path);
        return page;
      }
      await body({ lab, relay, open });
    });
  }
}

// The pages' policy forbids the `eval` that puppeteer's own waiting needs in Firefox.
export async function until(holds, describe = holds.toString.bind(holds)) {
  const deadline = Date.now() + 60_000;
  while (!(await holds())) {
    if (Date.now() > deadline) assert.fail(`This never came to pass: ${await describe()}`);
    await setTimeout(50);
  }
}

export async function shows(page, words) {
  const text = () => page.evaluate(() => document.body.innerText);
  await until(
    async () => (await text()).includes(words),
    async () => `"${words}" in ${await text()}`,
  );
}

export async function click(page, selector) {
  await until(() => page.evaluate((it) => document.querySelector(it)?.offsetWidth > 0, selector));
  await page.click(selector);
}

export const play = (page) => click(page, "form .primary");

/** Those of these elements that are wholly in the window, uncovered and uncut. */
export function visibleTexts(page, selector) {
  return page.evaluate((selector) => {
    const isInView = (element) => {
      const { left, top, right, bottom, width } = element.getBoundingClientRect();
      const middle = (left + right) / 2;
      const isOnTop = (y) => element.contains(document.elementFromPoint(middle, y));
      const isCut = element.scrollHeight > element.clientHeight + 3;
      const fits = width > 0 && left >= -1 && right <= innerWidth + 1;
      return fits && isOnTop(top + 3) && isOnTop(bottom - 3) && !isCut;
    };
    const all = [...document.querySelectorAll(selector)];
    return all.filter(isInView).map((element) => element.textContent);
  }, selector);
}

export async function seesInView(page, selector, words) {
  await until(
    async () => (await visibleTexts(page, selector)).some((text) => text.includes(words)),
    () => `"${words}" in view in ${selector}`,
  );
}

export async function savePicture(page, name) {
  const { width } = page.viewport();
  const browser = (await page.browser().version()).toLowerCase().includes("firefox") ? "f" : "c";
  const folder = process.env.TTT_PICTURES;
  if (folder) await page.screenshot({ path: `${folder}/${name}-${width}${browser}.png` });
}
