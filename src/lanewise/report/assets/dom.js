// The one way in which elements are made. Children that are strings become text, never markup.

const byId = (id) => document.getElementById(id);

/** `what` is a tag and its classes, as in "span.badge.warn". Children that are false or null are left out. */
function element(what, properties, ...children) {
  const [tag, ...classes] = what.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes.filter(Boolean));
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) parent.append(child);
}

/** As `fill`. If one of the old buttons has the focus, the new one with its `name` takes it, or else `heir`. */
function refill(parent, children, heir) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  fill(parent, children);
  if (!focused || focused.isConnected) return;
  const twin = [...parent.querySelectorAll("button")].find((each) => each.name && each.name === focused.name);
  (twin ?? heir)?.focus({ preventScroll: true });
}

function choice(label, isChosen, onclick, name = label) {
  return element("button", { onclick, name, ariaPressed: String(isChosen) }, label);
}

const number = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
