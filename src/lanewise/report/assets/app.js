// The list of functions, and what the address shows: `#f=3&pass=2` is function 3 in the second pass,
// and `#f=3&at=7` is its instruction with the id 7, of which there is a remark.

const FILTERS = {
  All: () => true,
  Changed: (each) => each.changed,
  Left: (each) => each.left > 0,
  Remarks: (each) => each.remarks > 0,
  Unproved: (each) => each.status && each.status !== "proved",
};
const functionList = new WindowedList(byId("functions"), 28);
let filter = "All";
let view = null;

function navigate(place, stage) {
  location.hash = stage ? `f=${place}&pass=${stage}` : `f=${place}`;
}

function drawFunctions() {
  const wanted = byId("search").value.trim().toLowerCase();
  const matches = (each) => FILTERS[filter](each) && `${each.ref} ${each.label}`.toLowerCase().includes(wanted);
  const places = [...index.functions.keys()].filter((place) => matches(index.functions[place]));
  const offered = Object.keys(FILTERS).filter((name) => index.functions.some(FILTERS[name]));
  const narrow = (name) => () => {
    filter = name;
    drawFunctions();
  };
  fill(byId("filters"), offered.map((name) => choice(name, name === filter, narrow(name))));
  functionList.show(places, functionItem, !places.length && element("p.quiet", {}, "No function matches."));
  return places;
}

function functionItem(place) {
  const { ref, label, changed, left, status } = index.functions[place];
  const mark = { proved: changed && "✓", bounded: "≤", wrong: "✕", undecided: "?" }[status];
  return element(
    `a.item.${changed ? "changed" : "quiet"}`,
    { href: `#f=${place}`, title: ref, ariaCurrent: String(place === view?.past.place) },
    element("span.name", {}, label === ref ? ref : label.split("::").at(-1)),
    left > 0 && element("span.badge.warn", { title: `${plural(left, "vector")} left` }, number(left)),
    mark && element(`span.${status}`, { title: status }, mark),
  );
}

async function route() {
  const address = location.hash;
  const asked = new URLSearchParams(address.slice(1));
  const within = (key, items) => (/^\d+$/.test(asked.get(key)) && asked.get(key) < items.length ? +asked.get(key) : null);
  const place = within("f", index.functions);
  if (place !== null && place !== view?.past.place) {
    const past = await loadHistory(place);
    if (location.hash !== address) return;
    view = new FunctionView(past);
  }
  if (place === null) view = null;
  byId("overview").hidden = Boolean(view);
  byId("function").hidden = !view;
  view?.show(within("pass", index.stages) ?? 0);
  const remarked = Number(asked.get("at") ?? NaN);
  if (view?.notes.has(remarked)) view.goTo(remarked, view.versionWith(remarked), "notes");
  for (const item of document.querySelectorAll("nav .item")) {
    item.ariaCurrent = String(item.hash === (view ? `#f=${place}` : ""));
  }
  document.body.dataset.shows = address;
}

byId("search").oninput = drawFunctions;
byId("search").onkeydown = (event) => {
  const [first] = event.key === "Enter" ? drawFunctions() : [];
  if (first !== undefined) navigate(first, 0);
};
byId("fold").onchange = byId("metadata").onchange = () => view.show(view.stage);
byId("code").onclick = ({ target }) => {
  if (!target.matches(".value")) return;
  view.choose(Number(target.dataset.id), target.closest(".side").version);
  // The drawer may have grown over it.
  target.scrollIntoView({ block: "nearest" });
};
byId("theme").onclick = () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
};
addEventListener("keydown", (event) => event.key === "Escape" && view?.choose(null));
addEventListener("hashchange", route);
drawFunctions();
await route();
