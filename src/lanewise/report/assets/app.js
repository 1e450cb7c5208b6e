// What the address shows. `#f=3&pass=2` is function 3 in the second pass. Then `&tab=verdict` opens a tab,
// `&at=7` chooses the value with the id 7, and `&note=1` goes to the instruction of the second remark.

let view = null;
/** For each entry of the browser's history, what the page was like when the reader left it. */
const visits = new Map();
let visit = null;

function navigate(place, stage, rest = "") {
  location.hash = (stage ? `f=${place}&pass=${stage}` : `f=${place}`) + rest;
}

async function route() {
  const address = location.hash;
  const asked = new URLSearchParams(address.slice(1));
  const numberOf = (key, limit) => (/^\d+$/.test(asked.get(key)) && asked.get(key) < limit ? +asked.get(key) : null);
  const place = numberOf("f", index.functions.length);
  const past = place === null ? null : place === view?.past.place ? view.past : await loadHistory(place);
  if (location.hash !== address) return;

  const focused = document.activeElement;
  const left = view ? view.save() : { top: byId("overview").scrollTop, focused };
  visits.set(visit, left);
  if (!history.state) history.replaceState(`${performance.timeOrigin} ${performance.now()} ${visits.size}`, "");
  visit = history.state;
  const saved = visits.get(visit);
  const isSameFunction = past === view?.past;
  if (!isSameFunction) view = past && new FunctionView(past);
  byId("overview").hidden = Boolean(view);
  byId("function").hidden = !view;
  const stage = numberOf("pass", index.stages.length) ?? 0;
  if (!view) {
    byId("overview").scrollTop = saved?.top ?? 0;
  } else if (saved) {
    view.restore(stage, saved);
  } else {
    if (Object.hasOwn(PANELS, asked.get("tab"))) view.tab = asked.get("tab");
    view.show(stage);
    returnTo(view, isSameFunction ? left.place : null, true);
    const [note, id] = [past.notes[numberOf("note", Infinity)], numberOf("at", Infinity)];
    const holder = [view.after, view.before].find((version) => version.has(id));
    if (note) showNote(note);
    else if (holder) view.goTo(id, holder, view.tab);
  }
  followFunction(place);
  // The focus leaves the part that has been hidden, and follows a click in the list. A new page has none.
  const isFirst = document.body.dataset.shows === undefined;
  const isClicked = focused === byId("functions") && !document.body.classList.contains("keyboard");
  if (isClicked || (focused === document.body && (view || !isFirst)) || focused.closest("main")?.hidden) {
    const link = byId("overview").contains(saved?.focused ?? null) && saved.focused;
    (view ? byId("code") : link || byId("overview")).focus({ preventScroll: true });
  }
  document.body.dataset.shows = address;
}

/** A remark may be of code that only some passes saw. The address is then corrected, so that back still works. */
function showNote(note) {
  const version = note.id === null ? view.after : view.versionWith(note.id);
  if (version !== view.before && version !== view.after) {
    view.show(version.stage);
    location.replace(`#f=${view.past.place}&pass=${version.stage}&tab=notes&note=${view.past.notes.indexOf(note)}`);
  }
  view.goToNote(note);
}

byId("fold").onchange = byId("metadata").onchange = ({ target }) => {
  const place = placeOf(view);
  if (target === byId("fold")) view.unfolded = new Set();
  view.show(view.stage);
  returnTo(view, place, target !== byId("fold"));
};
byId("code").onclick = ({ target }) => {
  // The keyboard clicks a whole row if that has no value, as `ret void` has none.
  const side = target.matches(".row") ? target.querySelector(".side:not(.blank)") : target.closest(".side");
  const id = target.matches(".value") ? Number(target.dataset.id) : target.matches(".row") ? side?.lineId : undefined;
  if (id === undefined) return;
  view.choose(id, side.version);
  // The drawer may have grown over it.
  target.scrollIntoView({ block: "nearest" });
};
byId("theme").onclick = () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
};
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
drawFunctions();
await route();
