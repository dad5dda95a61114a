// Hides who a student is: their name, and the same words in their code and its messages.

const hideNames = byId("hide-names");
hideNames.checked = localStorage.getItem("hide names") === "yes";
document.body.classList.toggle("anonymous", hideNames.checked);

hideNames.onchange = () => {
  localStorage.setItem("hide names", hideNames.checked ? "yes" : "");
  document.body.classList.toggle("anonymous", hideNames.checked);
  inTurn(show);
};

function maskNames(within) {
  if (!hideNames.checked) return;
  for (const element of all("[data-names]", within)) {
    const words = JSON.parse(element.dataset.names).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    const word = `(?<![\\p{L}\\d])(?:${words.join("|")})(?![\\p{L}\\d])`;
    const [anywhere, inFileName] = [word, `${word}(?=\\S*\\.\\w)`].map((source) => new RegExp(source, "giu"));
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode;
      // A name may be an ordinary word, which our own sentences need. A field is saved as it is shown.
      const pattern = text.parentElement.closest("code, pre, td.grow > .quiet") ? anywhere : inFileName;
      if (!text.parentElement.closest("textarea")) text.data = text.data.replace(pattern, "▒▒▒");
    }
  }
}

afterShowing.push(() => maskNames(main));
