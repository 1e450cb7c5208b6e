// The lane-by-bit picture. A cell's fill says whether the bit is demanded, and its digit what it is known to be.

const LANES_IN_COLUMN = 8;

/** `beside(lane)` gives what to show after a lane. */
function bitPicture([, lanes, width, ...masks], beside) {
  const cells = Math.max(width, 1);
  const [live, demanded, zeros, ones] = masks.map((hex) => [...BigInt(`0x${hex}`).toString(2)].reverse());
  const rows = [];
  for (let lane = 0; lane < lanes; lane++) {
    const places = Array.from({ length: cells }, (_, at) => (lane + 1) * cells - 1 - at);
    const isPoison = places.some((at) => zeros[at] === "1" && ones[at] === "1");
    const bits = places.map((at) => {
      const digit = isPoison || !width ? "" : ones[at] === "1" ? "1" : zeros[at] === "1" ? "0" : "";
      const isDemanded = demanded[at] === "1";
      const words = [isDemanded ? "demanded" : "not demanded", digit && `known to be ${digit}`].filter(Boolean);
      const title = `${width ? `bit ${at % cells}` : "the pointer"}: ${words.join(", ")}`;
      const startsByte = at % cells % 8 === 7 && at !== places[0];
      return cell(isDemanded, digit, { title }, startsByte);
    });
    const remark = live[lane] !== "1" ? "not needed" : isPoison && "always poison";
    rows.push(
      element(
        "div.lane",
        {},
        element("span.quiet", {}, lanes > 1 && `lane ${lane}`),
        element("span.bits", {}, bits),
        element("span.beside", {}, beside(lane), remark && element("span.badge", {}, remark)),
      ),
    );
  }
  const size = !width ? "pointers" : width > 64 ? "long" : width > 32 ? "small" : "";
  const columns = [];
  for (let start = 0; start < lanes; start += LANES_IN_COLUMN) {
    const ends = width > 1 && [element("span", {}, `bit ${width - 1}`), element("span", {}, "0")];
    const scale = element("div.lane", {}, element("span"), element("span.scale.quiet", {}, ends), element("span"));
    columns.push(element("div.column", {}, scale, rows.slice(start, start + LANES_IN_COLUMN)));
  }
  return element(`div.picture.${size}`, {}, columns);
}

function cell(isDemanded, digit, properties = {}, startsByte = false) {
  const classes = [isDemanded && "demanded", digit && "known", startsByte && "byte"].filter(Boolean);
  return element(["i.bit", ...classes].join("."), properties, digit);
}

function bitLegend() {
  const key = (cells, text) => element("span", {}, element("span.bits", {}, cells), text);
  return element(
    "div.legend",
    {},
    key(cell(true, ""), "demanded"),
    key([cell(true, "0"), cell(true, "1")], "demanded and known"),
    key([cell(false, ""), cell(false, "0")], "not demanded"),
  );
}
