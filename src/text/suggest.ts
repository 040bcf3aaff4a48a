import { levenshtein } from './vendor.js';

/** The choice that a mistyped word most likely meant, or null when none is close. */
export function nearestWord(word: string, choices: Iterable<string>): string | null {
  const typed = word.toLowerCase();
  let best: string | null = null;
  let least = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const choice of choices) {
    const distance = levenshtein().distance(typed, choice.toLowerCase());
    if (distance < least && isRecognisable(typed, choice.toLowerCase(), distance)) [best, least] = [choice, distance];
  }
  return best;
}

/** More than half of the word is left, or its letters are only out of order. */
function isRecognisable(typed: string, choice: string, distance: number): boolean {
  const letters = (word: string) => [...word].sort().join('');
  return 2 * distance < Math.max(typed.length, choice.length) || letters(typed) === letters(choice);
}

/** `; did you mean "x"?`, or nothing. It is made to end a message. */
export function didYouMean(word: string, choices: Iterable<string>): string {
  const nearest = nearestWord(word, choices);
  return nearest === null ? '' : `; did you mean "${nearest}"?`;
}
