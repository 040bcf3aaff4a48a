// Code in another language is not understood. What counts is what it spells out.

const LITERAL = /(["'`])((?:\\.|(?!\1)[^\\\n])*)\1/g;
/** What stands before and after a path that is only read. */
const READS = [
  [
    /\b(?:readFileSync|readFile|readTextFile|require|existsSync|File\.read|load_file|file_get_contents|exists|listdir)\(\s*$/,
    /^/,
  ],
  [/\bopen\(\s*$/, /^\s*(?:,\s*(?:(["'])r[bt]?\1|encoding\s*=\s*(["'])[\w-]+\2)\s*)*\)/],
  [/\bPath\(\s*$/, /^\s*\)\.(?:read_text|read_bytes|exists)\b/],
] as const;
const STARTS_PROGRAMS = /system|exec|spawn|subprocess|popen|qx|%x|`|Command\(/i;
const NEAR = 80;

export interface Spelled {
  /** Words that may be paths, and those among them that are plainly only read. */
  paths: string[];
  read: string[];
  /** The string literals, where the code may start programs with them. */
  commandWords: string[];
}

export function findSpelled(code: string): Spelled {
  const [literals, read]: [string[], string[]] = [[], []];
  const rest = code.replace(LITERAL, (whole: string, _, text: string, at: number) => {
    const [before, after] = [
      code.slice(Math.max(0, at - NEAR), at),
      code.slice(at + whole.length, at + whole.length + NEAR),
    ];
    (READS.some(([head, tail]) => head.test(before) && tail.test(after)) ? read : literals).push(text);
    return ' ';
  });
  const inText = [...literals, rest].flatMap((text) => text.match(/[\p{L}\d_./~@+*-]+/gu) ?? []);
  return {
    paths: [...new Set([...literals, ...inText.filter((word) => /[./]/.test(word))])],
    read,
    commandWords: STARTS_PROGRAMS.test(code) ? literals : [],
  };
}
