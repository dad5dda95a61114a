// Shows the page that the address names, such as #/students?q=ada. The address holds all of a
// page's state, so that links, Reload, Back and Forward work.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const main = byId("page");
const isReview = "class" in document.body.dataset;
const token = new URLSearchParams(location.search).get("token");
const afterShowing = []; // What the other scripts do to each page once it is in place.
let shownPath = null;
let isReplacing = false;

// Strings become text nodes, so nothing that a student wrote is parsed as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function address() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path: path || "overview", query: new URLSearchParams(query) };
}

// Steps run one after another. So "1 n 2", typed quickly, gives each item to the student meant.
let lastStep = Promise.resolve();
let waitingSteps = 0;
let failures = 0;
function inTurn(step) {
  waitingSteps++;
  main.ariaBusy = "true";
  const report = (error) => {
    failures++;
    say(error.message, { isError: true });
  };
  lastStep = lastStep.then(step).catch(report).finally(() => {
    if (--waitingSteps === 0) main.ariaBusy = "false";
  });
}

let toastTimer;
function say(text, { isError = false, stays = isError } = {}) {
  byId("said").textContent = text;
  byId("toast").classList.toggle("error", isError);
  byId("toast").hidden = false;
  if (isReview) byId("undo").hidden = true;
  clearTimeout(toastTimer);
  if (!stays) toastTimer = setTimeout(() => { byId("toast").hidden = true; }, 6000);
}

async function ask(path, options = {}) {
  let response;
  try {
    response = await fetch(path, { ...options, headers: { "X-Token": token } });
  } catch {
    throw new Error("Not saved or shown: the server does not answer. Run grade review again. What you have typed is kept.");
  }
  if (!response.ok) throw Object.assign(new Error(await response.text()), { wasAnswered: true });
  return response;
}

// Returns a page's HTML: from the server, or from this file.
async function load(path) {
  if (isReview) {
    const response = await ask(`/page/${encodeURI(path)}`);
    const trouble = decodeURIComponent(response.headers.get("X-Trouble") ?? "");
    if (trouble) say(trouble, { isError: true });
    return response.text();
  }
  const block = byId(`page/${path}`);
  if (!block) return "<h1>There is no such page</h1>";
  const bytes = Uint8Array.from(atob(block.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

async function show() {
  const { path } = address();
  const [html] = await Promise.all([load(path), path === "students" && loadRows()]);
  if (path !== address().path) return; // Another step follows, for the newer address.
  const isSamePage = path === shownPath;
  const restore = isSamePage ? keepPlace() : null;
  isReplacing = true;
  main.innerHTML = html;
  isReplacing = false;
  shownPath = path;
  for (const step of afterShowing) step(isSamePage);
  markInNavigation(path.split("/")[0]);
  document.title = `${main.querySelector("h1").innerText} · ${byId("course").textContent}`;
  if (restore) return restore();
  if (document.activeElement !== byId("search")) main.focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
}

// Returns a function that opens, scrolls and focuses a page made anew as the present one is.
function keepPlace() {
  const open = all("details[open]", main).map((details) => details.id);
  const ticked = all("input[name]:checked", main).map((box) => box.name);
  const { id, selectionStart, selectionEnd } = document.activeElement;
  const hadFocus = main.contains(document.activeElement);
  const [top, sideTop] = [scrollY, byId("side")?.scrollTop];
  return () => {
    for (const one of open) byId(one)?.setAttribute("open", "");
    for (const box of all("input[type=checkbox]", main)) box.checked = ticked.includes(box.name);
    if (hadFocus) (byId(id) ?? main).focus({ preventScroll: true });
    if (hadFocus && selectionStart != null) byId(id)?.setSelectionRange(selectionStart, selectionEnd);
    byId("side")?.scrollTo(0, sideTop);
    scrollTo(0, top);
  };
}

function markInNavigation(sort) {
  for (const link of all("#top nav a")) {
    link.ariaCurrent = link.hash === `#/${sort}` || link.dataset.also === sort ? "page" : null;
  }
}

// Goes to a page from within a step, so that the next step finds it there.
function go(hash) {
  saveScroll();
  history.pushState(null, "", hash);
  return show();
}

function saveScroll() {
  if (address().path === shownPath) history.replaceState({ ...history.state, scroll: scrollY }, "");
}

function start() {
  let scrollTimer;
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(saveScroll, 100);
  });
  document.addEventListener("click", (event) => event.target.closest("a") && saveScroll());
  addEventListener("hashchange", () => inTurn(show));
  byId("skip").onclick = () => main.focus();
  inTurn(show);
}
