// Sends the review's forms, and helps with writing comments.

const MOST_OFFERED = 5;
const preview = byId("preview");
const changesMade = []; // The numbers of this tab's changes, for undoing them in turn.
let dropPreviewedDrafts = () => {};

// Posts some fields. A decision may have to grade the class again, so a long wait is explained.
async function post(path, fields) {
  const timer = setTimeout(() => {
    document.body.classList.add("busy");
    say("Grading the class again…", { stays: true });
  }, 700);
  try {
    return await ask(path, { method: "POST", body: new URLSearchParams(fields) });
  } finally {
    clearTimeout(timer);
    document.body.classList.remove("busy");
    byId("toast").hidden = true;
  }
}

// Makes a change, and shows the page as it is then. After a refusal, that may explain it.
async function change(action, fields, whenSaved = () => {}) {
  try {
    const made = await (await post(`/change/${action}`, fields)).json();
    whenSaved();
    say(made.summary);
    if (made.number) changesMade.push(made.number);
    byId("undo").hidden = !made.number;
  } catch (error) {
    if (error.wasAnswered) await show().catch(() => {});
    throw error;
  }
  await show();
}

async function send(form, fields = new FormData(form), dropDrafts = dropperOf(form)) {
  if (form.dataset.preview) {
    const response = await post(`/preview/${form.dataset.preview}`, fields).catch(async (error) => {
      if (error.wasAnswered) await show();
      throw error;
    });
    preview.innerHTML = await response.text();
    maskNames(preview);
    dropPreviewedDrafts = dropDrafts;
    return preview.showModal();
  }
  const isDecision = preview.contains(form);
  preview.close();
  return change(form.dataset.change, fields, isDecision ? dropPreviewedDrafts : dropDrafts);
}

async function undoLast() {
  const number = changesMade.at(-1);
  if (!number) return say("Nothing is left to undo in this tab. See History for the rest.");
  return change("undo", { number }, () => changesMade.pop());
}

const formsOnTheirWay = new WeakSet(); // A double click must not comment twice.

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "dialog") return;
  event.preventDefault();
  if (formsOnTheirWay.has(form)) return;
  formsOnTheirWay.add(form);
  const [fields, dropDrafts] = [new FormData(form), dropperOf(form)];
  // Once a comment or a mark is saved, the keys should work again.
  const isDone = ["comment", "mark"].includes(form.dataset.change) || fields.has("student") && form.dataset.change === "item";
  const typedIn = form.contains(document.activeElement) ? document.activeElement.id : "";
  if (isDone && typedIn) main.focus({ preventScroll: true });
  inTurn(async () => {
    try {
      await send(form, fields, dropDrafts);
    } catch (error) {
      byId(typedIn)?.focus();
      throw error;
    } finally {
      formsOnTheirWay.delete(form);
    }
  });
});

main.addEventListener("change", (event) => {
  if ("most" in event.target.dataset && !isReplacing) event.target.form.requestSubmit();
});

// A mark is checked before the focus leaves its field. Otherwise its correction would count as keys.
main.addEventListener("input", ({ target: field }) => {
  if (!("most" in field.dataset)) return;
  const mark = Number(field.value.split("/")[0].replace(",", "."));
  const fits = mark >= 0 && mark <= Number(field.dataset.most);
  field.setCustomValidity(fits ? "" : `A number from 0 to ${field.dataset.most}`);
});

main.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const field = event.target;
  if (field.id === "comment-line" && !byId("comment-text").value) {
    event.preventDefault();
    byId("comment-text").focus();
  } else if (field.matches("textarea") && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    field.form.requestSubmit();
  }
});

function fillIn(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// Offers the earlier comments that have all the words typed so far, and marks the chosen line.
function helpWithComment() {
  const [earlier, text] = [byId("earlier"), byId("comment-text")];
  if (!earlier) return;
  const words = folded(text.value).split(/\s+/);
  const fits = (one) => one !== text.value && words.every((word) => folded(one).includes(word));
  const offer = (one) => make("button", { type: "button", title: one, onclick: () => { fillIn(text, one); text.focus(); } }, one);
  earlier.replaceChildren(...JSON.parse(earlier.dataset.texts).filter(fits).slice(0, MOST_OFFERED).map(offer));
  main.querySelector(".chosen")?.classList.remove("chosen");
  const lines = all(`[data-file="${byId("comment-file").value}"] .line`);
  lines[Number(byId("comment-line").value) - 1]?.classList.add("chosen");
}

main.addEventListener("input", (event) => event.target.id.startsWith("comment-") && helpWithComment());
afterShowing.push(helpWithComment);

async function download(name) {
  say(`Writing ${name}…`, { stays: true });
  const href = URL.createObjectURL(await (await ask(`/file/${name}`)).blob());
  make("a", { href, download: name }).click();
  say(`Downloaded ${name}.`);
}

main.addEventListener("click", (event) => {
  const { download: name } = event.target.dataset;
  if (name) inTurn(() => download(name));
  if (event.target.matches("section .line b") && byId("comment-line")) {
    fillIn(byId("comment-file"), event.target.closest(".source").dataset.file);
    fillIn(byId("comment-line"), event.target.textContent);
    byId("comment-text").focus();
  }
});

byId("undo").onclick = () => inTurn(undoLast);

// Another tab may have changed things meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || inTurn(show));
