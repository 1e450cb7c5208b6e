// The keys that work wherever the focus is.

addEventListener("pointerdown", () => document.body.classList.remove("keyboard"), { capture: true });
addEventListener("keydown", () => document.body.classList.add("keyboard"), { capture: true });
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.target.matches("#search, select")) return;
  if (event.key === "Escape") view?.choose(null);
  const isJump = ["Home", "End", "PageUp", "PageDown"].includes(event.key);
  if (view && isJump && !byId("panel").contains(event.target)) {
    byId("code").focus({ preventScroll: true });
    codeCursor.press(event);
  }
});
