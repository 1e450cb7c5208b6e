// The keys that work wherever the focus is.

addEventListener("pointerdown", () => document.body.classList.remove("keyboard"), { capture: true });
addEventListener("keydown", () => document.body.classList.add("keyboard"), { capture: true });
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.target.matches("#search, select")) return;
  if (event.key === "Escape") view?.choose(null);
  const isJump = ["Home", "End", "PageUp", "PageDown"].includes(event.key);
  if (!isJump || event.target.closest("#panel, #overview")) return;
  byId(view ? "code" : "overview").focus({ preventScroll: true });
  if (view) codeCursor.press(event);
});
