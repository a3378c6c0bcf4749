// Where space is short, classes whose names start alike are told apart by the rest.

const SHORTEST_START = 12; // letters; leaving out less is not worth the puzzle

/** The longest run of whole words that most of the names, and at least three, start with. */
export function sharedStart(names) {
  // Whatever most of them start with, the middle one in sorted order does too.
  const words = names.toSorted()[names.length >> 1]?.match(/\S+\s+/g) ?? [];
  for (; words.join("").length >= SHORTEST_START; words.pop()) {
    const start = words.join("");
    if (names.filter((name) => name.startsWith(start)).length > Math.max(2, names.length / 2))
      return start;
  }
  return "";
}

export function abbreviated(name, start) {
  return start && name.startsWith(start) ? `…${name.slice(start.length)}` : name;
}
