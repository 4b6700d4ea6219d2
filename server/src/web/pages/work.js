// The work screen: the assignment's files, the hand, and the ways to have a file checked.

import { byId, setText } from "./dom.js";
import { draftKey, loadDraft, saveDraft } from "./drafts.js";
import { drawFeedback, drawUnchecked, showProgress } from "./feedback.js";
import { choiceOf, drawButton } from "./rows.js";
import { cancelUpload, upload } from "./upload.js";

/** @import { Player } from "./seats.js" */
/** @import { Choice, CourseFile, Lesson, View } from "./types.js" */

const code = /** @type {HTMLTextAreaElement} */ (byId("code"));
const chooser = /** @type {HTMLInputElement} */ (byId("file"));

/** @type {{lesson: Lesson, player: Player, textKey: string} | undefined} */
let current;

/** @param {CourseFile} file */
function download({ name, text }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.textContent = name;
  return link;
}

/**
 * It comes again after each lost link, which must disturb nothing.
 * @type {(lesson: Lesson, player: Player) => void}
 */
export function receiveLesson(lesson, player) {
  if (JSON.stringify(current?.lesson) === JSON.stringify(lesson)) return;
  current = { lesson, player, textKey: draftKey(lesson.name, player.name) };
  const [starter, ...given] = lesson.files.map(download);
  const beside = given.flatMap((link, index) => [
    index === 0 ? ". Keep these beside it: " : ", ",
    link,
  ]);
  byId("files").replaceChildren("Download the starter, ", starter, ...beside, ".");
  byId("sending").hidden = byId("editor").hidden = !lesson.checks_uploads;
  byId("with-ttt").hidden = lesson.checks_uploads;
  byId("feedback").hidden = !lesson.checks_uploads;
  const text = loadDraft(current.textKey);
  code.value = text ?? lesson.files[0].text;
  byId("editor").toggleAttribute("open", typeof text === "string");
  drawUnchecked(lesson.parts);
}

/** The next student must find nothing of this one's. */
export function forgetLesson() {
  current = undefined;
  cancelUpload();
  code.value = "";
  drawUnchecked([]);
}

export const lessonName = () => current?.lesson.name ?? "";

/** @param {View | undefined} view */
export function drawWork(view) {
  const isShown = view?.scene === "Work";
  for (const id of ["work", "hand", "to-lobby"]) byId(id).hidden = !isShown;
  document.body.classList.toggle("working", isShown);
  setText("hand-line", isShown ? (view.work?.hand ?? "") : "");
  if (!view?.work) return;
  setText("student", `You are ${view.name}.`);
  drawButton(byId("hand"), view.work.hand_button);
  byId("hand").classList.toggle("primary", view.work.hand !== null);
  setText("ai-line", view.work.ai ?? "");
}

/** @param {File} file */
function check(file) {
  if (!current?.lesson.checks_uploads) return;
  upload(file, current.player.key, {
    progress: showProgress,
    checked: (feedback) => drawFeedback(feedback, file.name),
    ai: (text) => setText("ai-note", text),
  });
}

function textAsFile() {
  return { name: current?.lesson.files[0].name ?? "", text: code.value };
}

function checkText() {
  const { name, text } = textAsFile();
  check(new File([text], name));
}

/** @param {(choice: Choice) => void} choose */
export function listenForWork(choose) {
  byId("hand").onclick = ({ currentTarget }) => {
    const choice = choiceOf(currentTarget);
    if (choice) choose(choice);
  };
  byId("to-lobby").onclick = () => choose({ Work: false });
  byId("choose-file").onclick = () => chooser.click();
  chooser.onchange = () => {
    if (chooser.files?.[0]) check(chooser.files[0]);
    // Otherwise choosing the same file again would be no change.
    chooser.value = "";
  };
  byId("check-text").onclick = checkText;
  byId("save-text").onclick = () => download(textAsFile()).click();
  code.oninput = () => {
    const isKept = current && saveDraft(current.textKey, code.value);
    setText("text-line", isKept ? "" : "This browser cannot keep the text. Save it as a file.");
  };
  // A compiler's message names a line, and a text area has no numbers.
  code.onkeyup = code.onclick = () => {
    const line = code.value.slice(0, code.selectionStart).split("\n").length;
    setText("line-number", `You are on line ${line}.`);
  };
  code.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) checkText();
  };
  // Left alone, a dropped file would replace the page.
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    if (files.length === 1) check(files[0]);
    else showProgress("Sorry, that is several files; drop only the one that you wrote.");
  });
}
