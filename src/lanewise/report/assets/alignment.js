// Put two versions side by side: each line beside itself, and new code beside the line that it came from.

/** Rows of `{ left, right, same }`, where a side is an id or undefined. */
function align(past, before, after, withMetadata) {
  const [left, right] = [before, after].map((version) =>
    version.ids.filter((_, at) => {
      const line = version.lines[at];
      return at >= version.arguments && line && (withMetadata || !isDebug(line));
    }),
  );
  const text = (version, id) => (withMetadata ? version.line(id) : withoutMetadata(version.line(id)));
  const isSame = (id) =>
    text(before, id) === text(after, id) || unnamed(text(before, id), before) === unnamed(text(after, id), after);
  const rows = [];
  const pair = (olds, news) => {
    for (let at = 0; at < Math.max(olds.length, news.length); at++) {
      rows.push({ left: olds[at], right: news[at], same: olds[at] === news[at] && isSame(olds[at]) });
    }
  };

  const places = new Map(left.map((id, at) => [id, at]));
  const anchors = right
    .map((id) => past.ancestor(id, before))
    .map(([old, isEnd], at) => [places.get(old), at, isEnd])
    .filter(([place]) => place !== undefined);
  let [nextLeft, nextRight] = [0, 0];
  for (const [place, at, isEnd] of longestOrderedRun(anchors)) {
    const skipped = right.slice(nextRight, at);
    if (place < nextLeft || isEnd) {
      pair(left.slice(nextLeft, place + 1), [...skipped, right[at]]);
    } else {
      pair(left.slice(nextLeft, place), skipped);
      pair([left[place]], [right[at]]);
    }
    [nextLeft, nextRight] = [place + 1, at + 1];
  }
  pair(left.slice(nextLeft), right.slice(nextRight));
  return rows;
}

/** With ids in place of names, so that a new numbering is no change. */
function unnamed(line, version) {
  if (line[0] !== " ") return "";
  return tokenize(line)
    .map(([kind, text]) => (kind === "local" && version.named.has(text) ? `%${version.named.get(text)}` : text))
    .join("");
}

/** The longest subsequence of pairs whose first members never fall. Code that moved is not in it. */
function longestOrderedRun(pairs) {
  const [ends, previous] = [[], []];
  pairs.forEach(([place], at) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pairs[ends[middle]][0] <= place) low = middle + 1;
      else high = middle;
    }
    [previous[at], ends[low]] = [ends[low - 1], at];
  });
  const run = [];
  for (let at = ends.at(-1); at !== undefined; at = previous[at]) run.push(pairs[at]);
  return run.reverse();
}

const FOLD_CONTEXT = 3;

/** The rows, with the middle of each long run of quiet ones as one `{ folded }` row. */
function foldRows(rows, isQuiet) {
  const shown = [];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    const quiet = isQuiet(rows[start]);
    while (end < rows.length && isQuiet(rows[end]) === quiet) end++;
    const folds = quiet && end - start > 3 * FOLD_CONTEXT + 1;
    for (let at = start; at < end; at++) {
      if (!folds || at < start + FOLD_CONTEXT || at >= end - FOLD_CONTEXT) shown.push(rows[at]);
      else if (at === start + FOLD_CONTEXT) shown.push({ folded: rows.slice(at, end - FOLD_CONTEXT) });
    }
  }
  return shown;
}
