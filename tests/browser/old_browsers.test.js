// Safari 15 does not run here. So MDN's tables say what it lacks, and Chromium is made to lack it.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

import { button, playOut, says, story } from "./lab.js";

const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

function isInSafari15(feature) {
  const hasIt = (it) => parseFloat(String(it.version_added).replace("≤", "")) <= 15 && !it.prefix;
  const { safari, safari_ios } = feature.__compat.support;
  return [safari, safari_ios].every((support) => [support].flat().some(hasIt));
}

/** Each is a global's name, and the name of its member unless all of it is missing. */
function missingFromScripts() {
  const missing = [];
  for (const [owner, feature] of Object.entries({ ...api, ...javascript.builtins })) {
    if (!feature.__compat) continue;
    if (!isInSafari15(feature)) missing.push([owner]);
    for (const [member, part] of Object.entries(feature)) {
      if (part.__compat && !isInSafari15(part))
        missing.push([owner, member.replace("_static", "")]);
    }
  }
  return missing;
}

function takeAway(missing) {
  for (const [owner, member] of missing) {
    if (!member) delete globalThis[owner];
    else if (owner === "Window") delete globalThis[member];
    else for (const it of [globalThis[owner], globalThis[owner]?.prototype]) delete it?.[member];
  }
}

story("a tournament can be played and shown with only what Safari 15 has", [], async (lab) => {
  const missing = missingFromScripts();
  const open = async (path) => {
    const device = await lab.device();
    await device.addInitScript(takeAway, missing);
    return lab.open(path, device);
  };
  lab.instructor("tournament", "open", "cup", "--games", "4");
  const [wall, ada, bob] = await Promise.all(["/wall", "/?name=ada", "/?name=bob"].map(open));
  const kinds = await ada.evaluate("[typeof AbortSignal.timeout, typeof BroadcastChannel].join()");
  assert.equal(kinds, "undefined,undefined");
  for (const page of [ada, bob]) {
    await page.getByText("More choices").click();
    await page.getByLabel("Room").fill("cup");
    await button(page, "Play").click();
    await says(page, "Waiting for");
  }
  lab.instructor("tournament", "start", "cup");
  await wall.locator("figure").getByText("ada").waitFor();
  await lab.restart(() => says(ada, "Reconnecting"));
  await ada.reload();
  await playOut([ada, bob]);
  await says(ada, "You are O");
  lab.instructor("tournament", "stop", "cup");
  await button(bob, "Lobby").click();
  await button(bob, "Resign").click();
  for (const page of [ada, wall]) await page.getByRole("row", { name: "1 ada 2" }).waitFor();
});

test("the styles use only what Safari 15 has", () => {
  const folder = new URL("../../server/src/web/pages/", import.meta.url);
  const files = readdirSync(folder).filter((name) => name.endsWith(".css"));
  const styles = files.map((name) => readFileSync(new URL(name, folder), "utf8")).join("");
  const tooNew = (pattern, features) => {
    const used = new Set([...styles.matchAll(pattern)].map(([, name]) => name));
    assert.ok(used.size > 0);
    return [...used].filter((name) => features[name]?.__compat && !isInSafari15(features[name]));
  };
  assert.deepEqual(tooNew(/^ +([a-z-]+):/gm, css.properties), []);
  assert.deepEqual(tooNew(/^@([a-z-]+)/gm, css["at-rules"]), []);
  assert.deepEqual(tooNew(/([a-z-]+)\(/g, { ...css.types, ...css.types.color }), []);
  // Safari 15 skips the rules with this selector, and draws its own ring around the focus.
  assert.deepEqual(tooNew(/:([a-z-]+)/g, css.selectors), ["focus-visible"]);
  assert.doesNotMatch(styles, /\d(cq[a-z]+|[dsl]v[hw])\b/);
});

story("a browser that cannot run the pages is told so, and no other is", [], async (lab) => {
  const old = await lab.device({ javaScriptEnabled: false });
  for (const path of ["/", "/wall"]) {
    await (await lab.open(path, old)).getByText("this browser is too old").waitFor();
    await (await lab.open(path)).getByText("too old").waitFor({ state: "detached" });
  }
});
