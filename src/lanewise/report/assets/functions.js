// The list of functions: its search, filters and order.

const FILTERS = {
  All: () => true,
  Changed: (each) => each.changed,
  Left: (each) => each.left > 0,
  Remarks: (each) => each.remarks > 0,
  Unproved: (each) => ["bounded", "undecided", "wrong"].includes(each.status),
};
const collator = new Intl.Collator("en", { numeric: true });
/** `size` says which of a function's sizes is compared and shown. */
const ORDERS = {
  "In the module's order": {},
  "By name": { compare: (a, b) => collator.compare(a.short, b.short) },
  "Largest input first": { size: 0, compare: (a, b) => b.sizes[0] - a.sizes[0] },
  "Largest output first": { size: 1, compare: (a, b) => b.sizes[1] - a.sizes[1] },
};
const functionList = new WindowedList(byId("functions"), 28);
const functionCursor = new Cursor(functionList, "");
let filter = "All";
let openFunction = null;

function drawFunctions() {
  const { functions } = index;
  const wanted = byId("search").value.trim().toLowerCase();
  const matches = (each) => FILTERS[filter](each) && `${each.ref} ${each.label} ${each.short}`.toLowerCase().includes(wanted);
  const places = [...functions.keys()].filter((place) => matches(functions[place]));
  const { compare } = ORDERS[byId("order").value];
  if (compare) places.sort((a, b) => compare(functions[a], functions[b]));
  const offered = Object.keys(FILTERS).filter((name) => functions.some(FILTERS[name]));
  const narrow = (name) => () => {
    filter = name;
    drawFunctions();
    revealOpenFunction();
  };
  refill(byId("filters"), offered.map((name) => choice(name, name === filter, narrow(name))));
  functionList.show(places, functionItem, !places.length && element("p.quiet", {}, "No function matches."));
  byId("functions").scrollTop = 0;
  functionCursor.set(0, 0);
}

function functionItem(place) {
  const { ref, short, sizes, changed, left, status } = index.functions[place];
  const mark = { proved: "✓", bounded: "≤", wrong: "✕", undecided: "?" }[status];
  const size = sizes[ORDERS[byId("order").value].size];
  // A name is never cut, and breaks between its words where it can.
  const words = short.split(/(?<=[^_@]_|::)/).flatMap((word) => [word, element("wbr")]);
  return element(
    `a.item.${changed ? "changed" : "quiet"}`,
    { href: `#f=${place}`, title: ref, tabIndex: -1, role: "option", ariaCurrent: String(place === openFunction) },
    element("span.name", {}, words),
    left > 0 && element("span.badge.warn", { title: `${number(left)} left` }, number(left)),
    size !== undefined && element("span.size", { title: plural(size, "instruction") }, number(size)),
    mark && element(`span.${status}`, { title: status }, mark),
  );
}

function revealOpenFunction() {
  const at = functionList.items.indexOf(openFunction);
  if (at < 0) return;
  functionList.reveal(at, functionList.isInView(at) ? "nearest" : "center");
  functionCursor.set(at, 0);
}

/** Mark the open function and bring it into view. A search or a filter that hides it is cleared. */
function followFunction(place) {
  const isNew = place !== openFunction;
  openFunction = place;
  if (isNew && place !== null && !functionList.items.includes(place)) {
    [filter, byId("search").value] = ["All", ""];
    drawFunctions();
  }
  for (const item of document.querySelectorAll("nav .item")) {
    item.ariaCurrent = String(item.hash === (place === null ? "" : `#f=${place}`));
  }
  if (isNew) revealOpenFunction();
}

fill(byId("order"), Object.keys(ORDERS).map((name) => element("option", {}, name)));
byId("order").onchange = drawFunctions;
byId("search").oninput = () => {
  drawFunctions();
  if (!byId("search").value) revealOpenFunction();
};
byId("search").onkeydown = (event) => {
  if (event.key === "Enter" && functionList.items.length) navigate(functionList.items[0], 0);
  if (event.key === "ArrowDown") {
    event.preventDefault();
    byId("functions").focus();
  }
};
