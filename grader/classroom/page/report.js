"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("overview").textContent);
const students = data.students.map((student, at) => ({ ...student, at }));
const graded = students.filter((student) => student.score !== null);
const PAGE = 200;

// Strings become text nodes, so nothing that a student wrote is ever parsed as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.map((child) => child ?? ""));
  return element;
}
const row = (...cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
const code = (...parts) => make("pre", { tabIndex: 0 }, ...parts);
const counted = (count) => `${count} student${count === 1 ? "" : "s"}`;
const link = (student) => make("button", { onclick: () => openStudent(student) }, student.name);

function openDialog(title, ...body) {
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren(...body);
  byId("dialog").showModal();
}

function openStudent(student) {
  const detail = JSON.parse(byId(`detail-${student.at}`)?.textContent ?? "{}");
  const parts = [
    ["Report", detail.report],
    ["A fix, for staff only", detail.fix],
    [`Diff of ${detail.case} (- expected, + theirs)`, detail.diff],
    [`Transcript of ${detail.case}`, detail.transcript],
    ["Source", detail.source],
  ].filter(([, text]) => text);
  const score = student.score === null ? "no score" : `${student.score} / ${data.max_score}`;
  openDialog(`${student.name}: ${score}`, make("p", {}, student.note),
    ...parts.flatMap(([heading, text]) => [make("h3", {}, heading), code(text)]));
}

// The first few items at once, and the rest when asked for.
function fill(parent, items, first, render, whenNone) {
  const rest = make("details", {}, make("summary", {}, `${items.length - first} more`));
  rest.addEventListener("toggle", () => rest.append(...render(items.slice(first))), { once: true });
  parent.append(...(items.length ? render(items.slice(0, first)) : [whenNone]));
  if (items.length > first) parent.append(rest);
}

function showAttention() {
  byId("disagreements").append(...data.disagreements.map((text) => code(text)));
  const flagged = students.filter((student) => student.status !== "graded");
  flagged.sort((a, b) => (a.score !== null) - (b.score !== null));
  const table = (some) => [make("table", {}, ...some.map((s) => row(link(s), s.status, s.note)))];
  fill(byId("attention"), flagged, 10, table, "Nothing.");
}

function showCauses() {
  const groups = new Map(data.groups.map((group) => [group.key, { ...group, members: [] }]));
  for (const student of students) for (const key of student.causes) groups.get(key).members.push(student);
  const sorted = [...groups.values()].sort((a, b) => b.members.length - a.members.length);
  const render = (group) => {
    const count = group.members.length;
    const what = `${count === 1 ? ":" : ""} ${group.heading}`;
    return make("details", { open: group === sorted[0] },
      make("summary", {}, make("strong", {}, counted(count)), what),
      make("p", {}, "For example ", link(students[group.first]), `, on ${group.case}:`),
      code(group.example),
      make("button", { onclick: () => showOnly(group) }, "List these students"));
  };
  fill(byId("causes"), sorted, 12, (some) => some.map(render), "None.");
}

function bars(id, rows, most) {
  for (const [name, value, label] of rows) {
    const bar = make("div", { className: "bar" });
    bar.style.width = `${(100 * value) / (most || 1)}%`;
    const line = row(bar, label);
    line.prepend(make("th", { scope: "row" }, name));
    byId(id).append(line);
  }
}

function showRates() {
  const bins = Array(11).fill(0);
  for (const { score } of graded) bins[Math.min(10, Math.floor((10 * score) / data.max_score + 1e-9))]++;
  const names = bins.map((_, at) => (at === 10 ? "100%" : `${10 * at} to ${10 * at + 9}%`));
  bars("distribution", bins.map((count, at) => [names[at], count, count]).reverse(), Math.max(...bins));
  const rate = (name, count) => [name, count, `${Math.floor((100 * count) / (graded.length || 1))}%`];
  const full = (skill, at) => graded.filter((student) => student.skills[at] >= skill.points - 0.005).length;
  bars("skills", data.skills.map((skill, at) => rate(skill.name, full(skill, at))), graded.length);
  const passes = data.cases.map(() => graded.length);
  for (const student of graded) for (const at of student.failed) passes[at]--;
  bars("cases", data.cases.map((c, at) => rate(c.name + (c.hidden ? " (hidden)" : ""), passes[at])), graded.length);
}

function showSimilar() {
  byId("similar-section").hidden = false;
  const side = ({ name, pieces }) => make("div", {}, make("h3", {}, name),
    code(...pieces.map((piece, at) => (at % 2 ? make("mark", {}, piece) : piece))));
  const render = (pair) => {
    const title = `${pair.percent}%: ${pair.sides[0].name} and ${pair.sides[1].name}`;
    const open = () => openDialog(title, make("div", { className: "columns" }, ...pair.sides.map(side)));
    return make("p", {}, make("button", { onclick: open }, title));
  };
  fill(byId("similar"), data.similar, 10, (some) => some.map(render), "None.");
}

const columns = [
  ["Student", (s) => s.name], ["Id", (s) => s.id], ["Score", (s) => s.score], ["Raw", (s) => s.raw],
  ...data.skills.map((skill, at) => [skill.name, (s) => s.skills[at]]), ["Status", (s) => s.status],
];
const table = { order: [...students], shown: PAGE, group: null };

function showStudents() {
  const wanted = byId("search").value.toLowerCase();
  const matches = (s) => [s.name, s.id, s.status, ...s.causes].join("\n").toLowerCase().includes(wanted);
  const found = table.order.filter(table.group ? (s) => s.causes.includes(table.group.key) : matches);
  const line = (s) => row(link(s), ...columns.slice(1).map(([, value]) => value(s)));
  byId("students").tBodies[0].replaceChildren(...found.slice(0, table.shown).map(line));
  byId("count").textContent = `${counted(found.length)} of ${students.length}`;
  byId("more").hidden = found.length <= table.shown;
}

function showOnly(group) {
  table.group = group;
  byId("search").value = group.key;
  showStudents();
  byId("search").focus();
}

function heading([name, value]) {
  const cell = make("th", { scope: "col" });
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : (a ?? -1) - (b ?? -1));
  const sort = () => {
    const sign = cell.ariaSort === "ascending" ? -1 : 1;
    for (const other of cell.parentNode.children) other.ariaSort = null;
    cell.ariaSort = sign > 0 ? "ascending" : "descending";
    table.order.sort((a, b) => sign * compare(value(a), value(b)));
    showStudents();
  };
  cell.append(make("button", { onclick: sort }, name));
  return cell;
}

const scores = graded.map((student) => student.score).sort((a, b) => a - b);
const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
document.title = byId("title").textContent = `${data.title}: class report`;
byId("totals").textContent = `${counted(students.length)}, ${graded.length} with a score.`
  + (scores.length ? ` The median is ${+median.toFixed(2)} of ${data.max_score}.` : "");
byId("students").tHead.append(make("tr", {}, ...columns.map(heading)));
byId("search").oninput = () => { Object.assign(table, { group: null, shown: PAGE }); showStudents(); };
byId("more").onclick = () => { table.shown += 5 * PAGE; showStudents(); };
showAttention();
showCauses();
showRates();
if (data.similar) showSimilar();
showStudents();
