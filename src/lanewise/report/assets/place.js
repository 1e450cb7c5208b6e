// The reader's place in a function, as lines and not as pixels, so that it holds when the rows change.

// If the line that was being read is gone and has left nothing, this many of its neighbours are tried.
const MOST_NEIGHBOURS = 400;

/** The line that is being read, then its neighbours; and how far down the view it is. Null at the top. */
function placeOf(view) {
  if (!byId("code").scrollTop) return null;
  const at = codeList.isInView(codeCursor.row) ? codeCursor.row : codeList.firstInView();
  const shown = view.shown[Math.min(Math.max(at - 1, 0), view.shown.length - 1)];
  const start = view.rows.indexOf(shown?.folded?.[0] ?? shown);
  const ids = [];
  for (let step = 0; step < MOST_NEIGHBOURS; step++) {
    const row = view.rows[step % 2 ? start + (step + 1) / 2 : start - step / 2];
    ids.push(row?.left, row?.right);
  }
  return {
    ids: ids.filter((id) => id !== undefined),
    offset: codeList.offsetOf(view.placeInList(view.rows[start])),
    isFold: Boolean(shown?.folded),
    column: codeCursor.column,
  };
}

/** With `unfolds`, a line that has gone into a fold is brought out. */
function returnTo(view, place, unfolds) {
  const row = place && rowFor(view, place.ids);
  if (!row) {
    codeCursor.set(0, 0);
    return;
  }
  if (unfolds && !place.isFold) view.unfold(row);
  const at = view.placeInList(row);
  codeList.put(at, place.offset);
  codeCursor.set(at, place.column);
}

/** The row of the first of these that is in view itself, or whose origin or whose new code is. */
function rowFor({ past, rows, before, after }, ids) {
  const byValue = new Map(rows.flatMap((row) => [row.left, row.right].map((id) => [id, row])));
  byValue.delete(undefined);
  const made = new Map();
  for (const row of rows) {
    for (let id = row.left ?? row.right, steps = past.versions.length; steps && id !== undefined; steps--) {
      id = past.origins[id] ?? past.forebears.get(id);
      if (!made.has(id)) made.set(id, row);
    }
  }
  for (const id of ids) {
    const origins = [after, before].map((version) => past.ancestor(id, version)[0]);
    const row = byValue.get(id) ?? made.get(id) ?? origins.map((each) => byValue.get(each)).find(Boolean);
    if (row) return row;
  }
  return null;
}
