// Single keys. Each presses or focuses the element that has it as `data-key`.

const isField = (element) => element.matches("input:not([type=checkbox]), textarea, select");
const withKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

// Does what a button does, within a step.
function press(button) {
  if (!button) return undefined;
  if (button.dataset.go) return goOn(Number(button.dataset.go), "unmarked" in button.dataset);
  return button.form ? send(button.form) : button.click();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && isField(event.target)) {
    event.preventDefault(); // It would empty the search.
    return main.focus({ preventScroll: true });
  }
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.key.length > 1;
  if (isTaken || isField(event.target) || document.querySelector("dialog[open]")) return;
  const target = event.key === "/" ? search : withKey(event.key);
  if (target && isField(target)) {
    event.preventDefault();
    target.focus();
    if (target.matches("input")) target.select();
  } else if (event.key === "u" && isReview) {
    inTurn(undoLast);
  } else if (target || waitingSteps) {
    const failuresThen = failures; // A key that was typed ahead of a refusal is not meant any more.
    inTurn(() => failures === failuresThen && press(withKey(event.key)));
  }
});

main.addEventListener("click", (event) => {
  const button = event.target.closest("[data-go]");
  if (button) inTurn(() => press(button));
});

byId("show-keys").onclick = () => byId("keys").showModal();
