// The list of students: searching, filtering and sorting it, and going through it in turn.

const ROWS_AT_FIRST = 100;
const search = byId("search");
const collator = new Intl.Collator(undefined, { numeric: true });
const LETTERS = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" };
let rows = [];

async function loadRows() {
  if (isReview || !rows.length) rows = JSON.parse(await load("rows"));
}

// In lower case and without accents, so that "jose" finds José.
function folded(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "");
  return bare.replace(/[øłđßæœı]/g, (letter) => LETTERS[letter]);
}

const aliasOf = (row) => `Student ${row.slug.slice(0, 6)}`;
const nameOf = (row) => (hideNames.checked ? aliasOf(row) : row.name);

function matching(text) {
  const words = folded(text).split(/[^\p{L}\p{M}\d]+/u).filter(Boolean);
  return (row) => {
    if (!words.length) return true;
    const who = hideNames.checked ? aliasOf(row) : `${row.name} ${row.also} ${row.ids}`;
    const known = folded(who);
    return words.every((word) => known.includes(word)) || row.notes.includes(text.trim().toLowerCase());
  };
}

function filterFor(show) {
  const [sort, which] = show.split(":");
  const filters = {
    concern: (row) => row.concerns.includes(which),
    cause: (row) => row.causes.includes(which),
    case: (row) => row.failed.includes(Number(which)),
    skill: (row) => row.lost.includes(Number(which)),
  };
  return filters[sort] ?? (() => true);
}

function orderFor(sort) {
  const column = sort.replace(/^-/, "");
  const value = { score: (row) => row.score, notes: (row) => row.notes.length }[column] ?? ((row) => row.skills[column]);
  const byName = hideNames.checked ? (a, b) => (a.slug < b.slug ? -1 : 1) : (a, b) => collator.compare(a.name, b.name);
  const order = column === "name" ? byName : (a, b) => (value(a) ?? -1) - (value(b) ?? -1) || byName(a, b);
  return sort.startsWith("-") ? (a, b) => order(b, a) : order;
}

const sortOf = (query) => query.get("sort") ?? "name";
const listed = (query) => rows.filter(matching(query.get("q") ?? "")).filter(filterFor(query.get("show") ?? "")).sort(orderFor(sortOf(query)));

function rowFor(row, hasSkills) {
  const link = make("a", { href: `#/student/${row.slug}` }, make("bdi", {}, nameOf(row)));
  const also = make("span", { className: "quiet" }, hideNames.checked ? "" : ` ${row.also}`);
  const skills = hasSkills.map((_, at) => make("td", { className: `number roomy ${row.lost.includes(at) ? "short-of" : "quiet"}` }, row.skills[at] ?? ""));
  const notes = row.notes.map((note, at) => make("span", { className: `tag ${row.concerns[at]}` }, note));
  if (row.comments) notes.push(make("span", { className: "tag" }, `${row.comments} comment${row.comments > 1 ? "s" : ""}`));
  const score = make("td", { className: "number" }, row.score ?? "");
  return make("tr", {}, make("td", { className: "grow" }, link, also), score, ...skills, make("td", {}, ...notes));
}

function drawList() {
  const { query } = address();
  const [found, most, skills] = [listed(query), history.state?.rows ?? ROWS_AT_FIRST, all("#students th.roomy")];
  byId("students").tBodies[0].replaceChildren(...found.slice(0, most).map((row) => rowFor(row, skills)));
  byId("count").textContent = `${found.length} of ${rows.length}`;
  byId("more").hidden = found.length <= most;
  for (const button of all("[data-sort]")) {
    const directions = { [button.dataset.sort]: "ascending", [`-${button.dataset.sort}`]: "descending" };
    button.parentElement.ariaSort = directions[sortOf(query)] ?? null;
  }
  // A search finds one student. It is no list to go on in.
  query.delete("q");
  sessionStorage.setItem("list", query);
}

function changeQuery(changes) {
  const { query } = address();
  for (const [name, value] of Object.entries(changes)) value ? query.set(name, value) : query.delete(name);
  history.replaceState(null, "", `#/students?${query}`);
  drawList();
}

function setUpList(query) {
  const [menu, shown] = [byId("show"), query.get("show") ?? ""];
  if (![...menu.options].some((option) => option.value === shown)) {
    menu.append(make("option", { value: shown }, `those who ${query.get("about") ?? "had this note"}`));
  }
  menu.value = shown;
  menu.onchange = () => changeQuery({ show: menu.value });
  for (const button of all("[data-sort]")) {
    const column = button.dataset.sort;
    button.onclick = () => changeQuery({ sort: sortOf(address().query) === column ? `-${column}` : column });
  }
  byId("more").onclick = () => {
    history.replaceState({ rows: byId("students").tBodies[0].rows.length + 1000 }, "");
    drawList();
  };
  drawList();
}

afterShowing.push(() => {
  const { path, query } = address();
  const isTyping = document.activeElement === search && waitingSteps > 1;
  if (!isTyping) search.value = query.get("q") ?? "";
  if (path === "students") setUpList(query);
});

search.oninput = () => {
  const q = search.value;
  inTurn(() => (shownPath === "students" ? changeQuery({ q }) : go(`#/students?${new URLSearchParams({ q })}`)));
};

search.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  search.blur();
  inTurn(() => byId("students")?.querySelector("tbody a") && go(byId("students").querySelector("tbody a").hash));
};

// Goes to the next or the previous student of the list as it was last shown, and round at its end.
async function goOn(step, onlyUnmarked) {
  await loadRows();
  const here = byId("student")?.dataset.slug;
  const query = new URLSearchParams(here ? sessionStorage.getItem("list") ?? "" : "");
  if (!here) sessionStorage.removeItem("list");
  const isListed = filterFor(query.get("show") ?? "");
  const order = [...rows].sort(orderFor(sortOf(query)));
  if (step < 0) order.reverse();
  const at = order.findIndex((row) => row.slug === here);
  const others = [...order.slice(at + 1), ...order.slice(0, Math.max(at, 0))];
  const wanted = others.filter((row) => !onlyUnmarked || row.concerns.includes("unmarked"));
  const next = wanted.find(isListed);
  if (next) return go(`#/student/${next.slug}`);
  const rest = wanted.length ? ` Outside it there are ${wanted.length}: see Students.` : "";
  say(`Nobody else ${onlyUnmarked ? "is unmarked" : "is"} in this list.${rest}`);
}
