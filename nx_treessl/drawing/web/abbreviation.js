// Where space is short, a long name keeps the words that tell it from the others.

const SHORT_NAME = 28; // letters; such a name is shown whole
const SHORTEST_GAP = 10; // letters; leaving out less is not worth the puzzle

/** A map from each name to its first word, the words where it parts from others, and its end. */
export function abbreviations(names) {
  const wordsOf = (name) => name.match(/[^\s_/]*[\s_/]*/g).filter(Boolean);
  const following = new Map(); // the start of some name → the words that may come next
  for (const name of names) {
    let start = "";
    for (const word of [...wordsOf(name), ""]) {
      following.set(start, (following.get(start) ?? new Set()).add(word));
      start += word;
    }
  }
  const abbreviated = (name) => {
    let [start, kept, gap] = ["", "", ""];
    for (const word of wordsOf(name)) {
      if (!start || following.get(start).size > 1) {
        kept += (gap.length < SHORTEST_GAP ? gap : "… ") + word;
        gap = "";
      } else {
        gap += word;
      }
      start += word;
    }
    return kept + gap;
  };
  return new Map(names.map((name) => [name, name.length > SHORT_NAME ? abbreviated(name) : name]));
}
