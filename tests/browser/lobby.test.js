// The lobby in a real Chromium. Most clicks go to a fixed place, as a finger's do.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import {
  assertAccessible,
  button,
  inLobby,
  leaveLobby,
  move,
  playOut,
  ready,
  says,
  story,
} from "./lab.js";

const PHONE = { viewport: { width: 360, height: 560 }, hasTouch: true, isMobile: true };
/** A new challenge ignores touches for a moment, and nothing shows when that is over. */
const INPUT_PAUSE_MS = 450;

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function accept(page, name) {
  const place = await centreOf(button(page, `Accept ${name}`));
  await sleep(INPUT_PAUSE_MS);
  await page.mouse.click(...place);
}

story("two who come apart play after one touch", ["--fill-after", "50ms"], async (lab) => {
  const ada = await lab.player({ name: "ada" }, await lab.device(PHONE));
  await move(ada, 1, 1);
  const board = await ada.locator("#board").boundingBox();
  const bob = await lab.player({ name: "bob" });
  await ada.getByText("bob wants to play you").waitFor();
  assert.deepEqual(await ada.locator("#board").boundingBox(), board);
  await assertAccessible(ada);
  await accept(ada, "bob");
  await says(bob, "playing ada");

  const cy = await lab.player({ name: "cy" });
  await says(cy, "playing AI");
  const dee = lab.terminal("--name", "dee");
  await accept(cy, "dee");
  await dee.expect("playing cy");

  const eve = lab.terminal("--name", "eve");
  await eve.expect("playing AI");
  const flo = await lab.player({ name: "flo" });
  await eve.expect("flo wants to play you");
  eve.stdin.write("accept\n");
  await says(flo, "playing eve");
});

story("a line of the lobby stays under the finger while people come and go", [], async (lab) => {
  const evil = "<img src=x onerror=a()>";
  const leaver = lab.terminal("--name", "abe", "--vs", "ai");
  const target = lab.terminal("--name", evil, "--vs", "ai");
  const last = lab.terminal("--name", "zed", "--vs", "ai");
  await Promise.all([leaver, target, last].map((one) => one.expect("Your move")));
  const page = await lab.player({ name: "ada", vs: "human" });
  await inLobby(page);
  const place = await centreOf(button(page, "Challenge zed"));
  await assertAccessible(page);
  await page.mouse.move(...place);
  // The page's own timer keeps the pointer moving, because a busy test could leave too long a gap.
  const aim = await page.evaluate(() => {
    const people = document.getElementById("people");
    return setInterval(() => people.dispatchEvent(new PointerEvent("pointermove")), 500);
  });
  leaver.stdin.write("quit\n");
  lab.terminal("--name", "bea", "--vs", "ai");
  lab.instructor("tournament", "open", "cup");
  await page.getByText("abe", { exact: true }).waitFor({ state: "hidden" });
  await page.getByText("bea", { exact: true }).waitFor();
  await button(page, "Enter cup").waitFor();
  // The lobby ignores clicks for a moment when a tournament appears.
  await inLobby(page);
  assert.deepEqual(await centreOf(button(page, "Challenge zed")), place);
  await page.mouse.dblclick(...place);
  await last.expect("ada wants to play you");
  await page.evaluate((timer) => clearInterval(timer), aim);
  await page.getByText("abe", { exact: true }).waitFor({ state: "detached" });
  await page.reload();
  await page.getByText("You have challenged zed").waitFor();
  assert.equal(await page.locator("img[onerror]").count(), 0);

  await page.getByLabel("Find a classmate").fill("ONERR");
  await button(page, "Challenge zed").waitFor({ state: "detached" });
  await inLobby(page);
  await button(page, `Watch ${evil}`).click();
  await says(page, `You are watching ${evil}`);
  await button(page, "Lobby").click();
  await inLobby(page);
  await page.locator("#boards").selectOption("4x4, 4 in a row");
  await button(page, "Play the perfect AI").waitFor({ state: "hidden" });
  await page.reload();
  await inLobby(page);
  assert.equal(await page.locator("#boards").inputValue(), "4x4, 4 in a row");
  await button(page, "Play the tactical AI").click();
  await says(page, "playing AI (tactical)");
  assert.equal(await page.locator("#board button").count(), 16);
});

story(
  "on a small phone no button moves, and a rematch does not end the stepping",
  [],
  async (lab) => {
    const bob = lab.terminal("--name", "bob", "--room", "owls", "--first", "me");
    await bob.expect("Waiting for");
    bob.stdin.write("1\n2\n3\n");
    const page = await lab.player({ name: "ada", room: "owls" }, await lab.device(PHONE));
    await move(page, 2, 2);
    await move(page, 2, 1);
    await says(page, "You lost");
    await ready(page);
    for (const id of ["#again", "#status"]) {
      const { y, height } = await page.locator(id).boundingBox();
      assert.ok(y + height <= 560, `${id} ends at ${y + height}`);
    }
    assert.equal(
      await page.locator("#board i").evaluateAll((all) => String(all.map((i) => i.dataset.number))),
      "0,0,1,2,1,2",
    );
    const previous = await centreOf(button(page, "Previous move"));
    for (const step of [4, 3, 2]) {
      await page.touchscreen.tap(...previous);
      await says(page, `Move ${step} of 5`);
    }
    bob.stdin.write("y\n");
    await says(page, /Move 2 of 5.*bob would like a rematch/);
  },
);

story("the board takes no key behind the question, or just after it", [], async (lab) => {
  const page = await lab.player({ name: "ada", vs: "ai" });
  await ready(page);
  await button(page, "Lobby").click();
  for (const key of ["Shift+Tab", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => document.activeElement.closest("main")), null);
  await page.mouse.dblclick(...(await centreOf(button(page, "Stay"))));
  await ready(page);
  assert.equal(JSON.parse(lab.instructor("status", "--json")).matches[0].ply, 0);
});

story("a new tab that resumes by name keeps its room", [], async (lab) => {
  const device = await lab.device();
  const ada = await lab.player({ name: "ada", room: "owls" }, device);
  const bob = await lab.player({ name: "bob", room: "owls" });
  await says(ada, "You are");
  await ada.close();
  const again = await lab.player({ name: "ada" }, device);
  await playOut([again, bob]);
  for (const page of [again, bob]) await button(page, "Play again").click();
  await says(again, "You are");
  assert.equal(JSON.parse(lab.instructor("status", "--json")).players[0].room, "owls");
});

story("someone who scrolls the lobby is seated with nobody until they ask", [], async (lab) => {
  const page = await lab.player({ name: "ada" });
  await says(page, "Waiting for");
  await page.mouse.wheel(0, 200);
  await says(page, "Choose a classmate");
  await lab.terminal("--name", "bob", "--vs", "human").expect("Waiting for");
  await inLobby(page);
  await button(page, "Play anyone").click();
  await says(page, "playing bob");
});

story("a challenger who was away when it was declined is told", [], async (lab) => {
  const bob = lab.terminal("--name", "bob", "--vs", "ai");
  await bob.expect("Your move");
  const page = await lab.player({ name: "ada", vs: "human" });
  await inLobby(page);
  await button(page, "Challenge bob").click();
  await bob.expect("ada wants to play you");
  const { origin } = new URL(page.url());
  await page.goto("about:blank");
  bob.stdin.write("decline\nwho\n");
  await bob.expect("Nobody else is here");
  await page.goto(origin);
  await says(page, "bob declined your challenge.");
});

story(
  "the way in is one field and one button, and an old room overrides nothing",
  [],
  async (lab) => {
    const device = await lab.device(PHONE);
    const page = await lab.open("/?room=owls", device);
    await page.getByText("More choices: room owls").waitFor();
    assert.equal(await page.locator("input:visible, select:visible, button:visible").count(), 2);
    await page.getByLabel("Name").fill("ada");
    await button(page, "Play").click();
    await says(page, "Waiting for");
    await leaveLobby(page);
    await page.getByText("More choices").click();
    await page.getByLabel("Opponent").selectOption("ai");
    await assertAccessible(page);
    await button(page, "Play").click();
    await says(page, "playing AI");

    const waiter = await lab.player({ name: "bob", room: "bats" }, device);
    await says(waiter, "Waiting for");
    await waiter.close();
    await says(await lab.player({ name: "bob", vs: "ai" }, device), "playing AI");
  },
);

story("a double click on the main action or on a tournament is one choice", [], async (lab) => {
  lab.instructor("tournament", "open", "cup");
  const page = await lab.player({ name: "ada", vs: "human" }, await lab.device(PHONE));
  for (const [pressed, next] of [
    ["Stop waiting", "Play anyone"],
    ["Enter cup", "Withdraw from cup"],
    ["Withdraw from cup", "Enter cup"],
  ]) {
    await button(page, pressed).and(page.locator("[aria-disabled=false]")).waitFor();
    await inLobby(page);
    await page.mouse.dblclick(...(await centreOf(button(page, pressed))), { delay: 40 });
    await button(page, next).and(page.locator("[aria-disabled=false]")).waitFor();
  }
});
