// Single keys. Each presses or focuses the element that has it as `data-key`.

const isField = (element) => element.matches("input:not([type=checkbox]), textarea, select");
const withKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

// Does what a button does, within a step.
function press(button) {
  if (button.id === "undo") return undoLast();
  if (button.dataset.go) return goOn(Number(button.dataset.go), "unmarked" in button.dataset);
  return button.form ? send(button.form) : button.click();
}

function enter(field) {
  field.focus();
  if (field.matches("input")) field.select();
}

// Does what a key would have done, had the page that it was meant for been there in time.
function replay({ key, ctrlKey, metaKey }) {
  const field = document.activeElement;
  if (!isField(field)) return withKey(key) && (isField(withKey(key)) ? enter : press)(withKey(key));
  if (key === "Escape") return main.focus({ preventScroll: true });
  if (key === "Backspace") return document.execCommand("delete");
  if (key !== "Enter") return key.length === 1 && !ctrlKey && !metaKey && document.execCommand("insertText", false, key);
  if (!field.dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey, metaKey, bubbles: true, cancelable: true }))) return undefined;
  return field.matches("textarea") ? document.execCommand("insertText", false, "\n") : field.form?.requestSubmit();
}

let heldKeys = 0;

// Lets a key wait its turn. One that was typed ahead of a refusal is not meant any more.
function hold(event) {
  const failuresThen = failures;
  event.preventDefault();
  heldKeys++;
  inTurn(() => {
    heldKeys--;
    return failures === failuresThen && replay(event);
  });
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!event.isTrusted && isField(target)) return undefined;
  const isTyping = key.length === 1 || ["Enter", "Backspace", "Escape"].includes(key);
  if (heldKeys && isTyping && (key === "Enter" || !(event.ctrlKey || event.metaKey))) {
    event.stopPropagation();
    return hold(event);
  }
  if (key === "Escape" && isField(target)) {
    event.preventDefault(); // It would empty the search.
    return main.focus({ preventScroll: true });
  }
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.repeat || key.length > 1;
  if (isTaken || isField(target) || document.querySelector("dialog[open]")) return undefined;
  return (withKey(key) || waitingSteps) && hold(event);
}, true);

main.addEventListener("click", (event) => {
  const button = event.target.closest("[data-go]");
  if (button) inTurn(() => press(button));
});

byId("show-keys").onclick = () => byId("keys").showModal();
