// Struct layouts before and after. A member has the colour of the piece that it went to.

const PIECE_COLOURS = 5;
const MOST_STRUCTS = 40;

function structsPanel(view) {
  const { structs } = view.past;
  const rest = structs.length - MOST_STRUCTS;
  return [
    structs.slice(0, MOST_STRUCTS).map((struct) => structPicture(view, struct)),
    rest > 0 && element("p.quiet", {}, `And ${number(rest)} more. Click an alloca to see its pieces.`),
  ];
}

function structPicture(view, struct) {
  const members = struct.members.map(([type, start, size, piece, moved]) => ({ type, start, size, piece, moved }));
  const last = members.at(-1);
  const isCut = last.start + last.size < struct.size;
  const block = (label, offset, size, classes) => {
    const title = `${label}: ${plural(size, "byte")} at offset ${number(offset)}`;
    const made = element(`span.member.${classes}`, { title }, element("small", {}, `+${offset}`), label);
    made.style.flexGrow = size;
    return made;
  };
  const memberBlock = (member, offset) => {
    const tone = member.type ? `piece${member.piece % PIECE_COLOURS}` : "padding";
    const made = block(member.type || "padding", offset, member.size, tone);
    (member.blocks ??= []).push(made);
    made.onmouseenter = made.onmouseleave = (event) => {
      for (const each of member.blocks) each.classList.toggle("pointed", event.type === "mouseenter");
    };
    return made;
  };
  const allocation = (id, type, size, placed, offsetOf) => {
    const blocks = [];
    let end = 0;
    for (const member of placed) {
      const offset = offsetOf(member);
      if (offset > end) blocks.push(block("padding", end, offset - end, "padding"));
      blocks.push(memberBlock(member, offset));
      end = offset + member.size;
    }
    if (end < size) blocks.push(block(isCut ? "…" : "padding", end, size - end, "padding"));
    const caption = [id !== null && link(view, id), element("code.type", {}, type), plural(size, "byte")];
    const made = element("div.allocation", {}, element("p", {}, caption), element("div.members", {}, blocks));
    made.style.flexGrow = size;
    return made;
  };
  const pieces = struct.pieces.map(([id, type, size], piece) => {
    const placed = members.filter((member) => member.piece === piece);
    return allocation(id, type, size, placed, (member) => member.moved);
  });
  return element(
    "div.struct",
    {},
    element("span.quiet", {}, "Before"),
    element("div.allocations", {}, allocation(struct.id, struct.type, struct.size, members, (each) => each.start)),
    element("span.quiet", {}, "After"),
    element("div.allocations", {}, pieces),
  );
}
