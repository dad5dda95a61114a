// Keeps what has been typed and not yet saved: across pages, reloads and a server that was killed.

const FIELDS = "form[data-change] :is(input[id], textarea, select), form[data-preview] :is(input[id], textarea)";
const draftKey = (field, path = shownPath) => `draft ${document.body.dataset.class} ${path} ${field.id}`;
const savedValue = (field) => field.defaultValue ?? field.options[0].value;

function keepDraft(field) {
  const isUnsaved = field.value !== savedValue(field);
  field.classList.toggle("unsaved", isUnsaved);
  if (isUnsaved) localStorage.setItem(draftKey(field), field.value);
  else localStorage.removeItem(draftKey(field));
}

// Returns a function that drops a form's drafts, except where more has been typed by then.
function dropperOf(form) {
  const sent = all(FIELDS, main).filter((field) => field.form === form).map((field) => [draftKey(field), field.value]);
  return () => {
    for (const [key, value] of sent) if (localStorage.getItem(key) === value) localStorage.removeItem(key);
  };
}

main.addEventListener("input", (event) => event.target.matches(FIELDS) && keepDraft(event.target));

afterShowing.push(() => {
  for (const field of all(FIELDS, main)) {
    const draft = localStorage.getItem(draftKey(field));
    if (draft === null) continue;
    field.value = draft;
    keepDraft(field);
    field.closest("details")?.setAttribute("open", "");
  }
});
