// Keeps what has been typed and not yet saved: across pages, reloads and a server that was killed.

const FIELDS = "form[data-change] :is(input[id], textarea, select), form[data-preview] :is(input[id], textarea)";
const DRAFT = `draft ${document.body.dataset.class} `;
const ownDrafts = new Map(); // This tab's. Another tab may write over them in the browser's storage.
const draftKey = (field) => `${DRAFT}${shownPath} ${field.id}`;
const savedValue = (field) => field.defaultValue ?? field.options[0].value;

function keepDraft(field) {
  const [key, isUnsaved] = [draftKey(field), field.value !== savedValue(field)];
  field.classList.toggle("unsaved", isUnsaved);
  if (!isUnsaved) return dropDraft(key, ownDrafts.get(key) ?? field.value);
  ownDrafts.set(key, field.value);
  localStorage.setItem(key, field.value);
}

function dropDraft(key, value) {
  if (ownDrafts.get(key) === value) ownDrafts.delete(key);
  if (localStorage.getItem(key) === value) localStorage.removeItem(key);
}

// Returns a function that drops a form's drafts, except where more has been typed by then.
function dropperOf(form) {
  const sent = all(FIELDS, main).filter((field) => field.form === form).map((field) => [draftKey(field), field.value]);
  return () => sent.forEach(([key, value]) => dropDraft(key, value));
}

// Links to a page other than this one on which something is unsaved, if there is any.
function showUnsaved() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT));
  const paths = new Set(keys.map((key) => key.split(" ")[2]));
  paths.delete(shownPath);
  const text = `Unsaved text on ${paths.size} page${paths.size > 1 ? "s" : ""}`;
  Object.assign(byId("unsaved"), { hidden: !paths.size, href: `#/${[...paths][0]}`, textContent: text });
}

// A draft whose field has gone, with its comment or its student, is shown so that it can be copied.
function showHomeless() {
  const start = `${DRAFT}${shownPath} `;
  for (const key of Object.keys(localStorage).filter((one) => one.startsWith(start) && !byId(one.slice(start.length)))) {
    const text = localStorage.getItem(key);
    const discard = make("button", { type: "button" }, "Discard");
    const box = make("p", { className: "card warning said" }, `Unsaved, and its field is gone: ${text} `, discard);
    discard.onclick = () => { dropDraft(key, text); box.remove(); };
    main.prepend(box);
  }
}

main.addEventListener("input", (event) => event.target.matches(FIELDS) && keepDraft(event.target));

afterShowing.push(() => {
  for (const field of all(FIELDS, main)) {
    const draft = ownDrafts.get(draftKey(field)) ?? localStorage.getItem(draftKey(field));
    if (draft === null) continue;
    field.value = draft;
    keepDraft(field);
    field.closest("details")?.setAttribute("open", "");
  }
  showHomeless();
  showUnsaved();
});
