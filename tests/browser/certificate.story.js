// A server never asks loopback for TLS, so namespaces.rs runs this with an address of its own.

import assert from "node:assert/strict";

import { button, move, says, story } from "./lab.js";

story("a page keeps its seat when the server gains a certificate", [], async (lab) => {
  const page = await lab.player(
    { name: "ada", vs: "ai" },
    await lab.device({ ignoreHTTPSErrors: true }),
  );
  await move(page, 1, 1);
  await lab.restart(() => (lab.flags = ["--cert", "lab.crt", "--key", "lab.key"]));
  await page.waitForURL(`${lab.origin}/?name=ada&vs=ai`);
  await says(page, "Your move");
  assert.ok(await button(page, "row 1 column 1 X").isVisible());
  // The page's last requests went to its old address, and one was answered with 426.
  lab.problems = lab.problems.filter((problem) => !/^http:|status of 426/.test(problem));
});
