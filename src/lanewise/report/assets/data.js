// Unpack the embedded data, and answer questions about one function's values.

async function unpack(script) {
  const bytes = Uint8Array.from(atob(script.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const index = await unpack(byId("index"));
let unpacked = { bundle: -1, functions: null };

async function loadHistory(place) {
  let [bundle, at] = [0, place];
  while (at >= index.bundles[bundle]) at -= index.bundles[bundle++];
  if (unpacked.bundle !== bundle) {
    unpacked = { bundle, functions: unpack(document.querySelectorAll("script.bundle")[bundle]) };
  }
  return new FunctionHistory(place, (await unpacked.functions)[at]);
}

/** A function at one moment. Its lines are the arguments, then the labels and instructions. */
class Version {
  constructor(data) {
    Object.assign(this, data);
    this.places = new Map(this.ids.map((id, at) => [id, at]));
    this.names = this.lines.map((line, at) => (at < this.arguments ? line : definedName(line)));
    this.named = new Map(this.names.map((name, at) => [name, this.ids[at]]));
  }

  has(id) {
    return this.places.has(id);
  }

  line(id) {
    return this.lines[this.places.get(id)];
  }

  name(id) {
    return this.names[this.places.get(id)];
  }

  /** The instructions that use a value. Debug records are no uses. */
  users(id) {
    const name = this.name(id);
    const uses = (line) => tokenize(line).slice(definedName(line) ? 2 : 0).some(([, text]) => text === name);
    return this.ids.filter((_, at) => {
      const line = this.lines[at];
      return name && line[0] === " " && line.includes(name) && !isDebug(line) && uses(line);
    });
  }
}

/**
 * A target is the id of a value, the text of a constant, or null for what was never emitted. A fate says where
 * a lane is in the output, as a kind and targets; it is null for a lane that is not demanded and not there.
 */
class FunctionHistory {
  constructor(place, data) {
    Object.assign(this, index.functions[place], data, { place });
    this.versions = data.versions.map((version) => new Version(version));
    /** For a new value of unknown origin, the one that it replaced. */
    this.forebears = new Map();
    for (const [old, heir] of Object.entries(this.replaced)) {
      if (typeof heir === "number" && heir > old && !(heir in this.origins)) this.forebears.set(heir, Number(old));
    }
  }

  at(stage) {
    return this.versions.findLast((version) => version.stage <= stage);
  }

  /** A target, what replaced it, what replaced that, and so on. */
  heirs(target) {
    const chain = new Set([target]);
    for (const each of chain) {
      if (typeof each === "number" && each in this.replaced) chain.add(this.replaced[each]);
    }
    return [...chain];
  }

  /** How many lanes each piece has, and the pieces; null if the value was never split. */
  split(id) {
    const whole = this.heirs(id).find((each) => typeof each === "number" && each in this.pieces);
    return whole === undefined ? null : this.pieces[whole];
  }

  /** What holds the lanes of a value in the output, or was made in their stead. */
  holders(id) {
    return (this.fates[id] ?? []).flatMap((fate) => fate?.[1] ?? []);
  }

  /** All values that stand for this one, or for a part of it. */
  descendants(id) {
    const found = new Set([id]);
    for (const each of found) {
      const next = [this.replaced[each], ...(this.pieces[each]?.[1] ?? [])];
      for (const target of next) if (typeof target === "number") found.add(target);
    }
    for (const target of this.holders(id)) if (typeof target === "number") found.add(target);
    found.delete(id);
    return found;
  }

  /**
   * The value in `version` for whose sake this one was made, if there is one; and whether this is only
   * known to end the code that took its place.
   */
  ancestor(id, version) {
    let isEnd = false;
    for (let steps = this.versions.length; steps && id !== undefined && !version.has(id); steps--) {
      isEnd = !(id in this.origins);
      id = this.origins[id] ?? this.forebears.get(id);
    }
    return [id, isEnd];
  }

  /** Which lane of its origin a value is; -1 if it is none. */
  laneOf(id) {
    const [width, pieces] = this.pieces[this.origins[id]] ?? [];
    return width === 1 ? pieces.indexOf(id) : -1;
  }
}
