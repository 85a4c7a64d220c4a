const EXTENSIONS =
  `txt|md|rst|jsonl?|ya?ml|toml|ini|cfg|conf|env|xml|csv|tsv|log|pdf|docx?|xlsx?|pptx?|html?|s?css|[cm]?[jt]sx?
|py|rb|go|rs|java|kt|swift|c|h|cpp|cs|php|sh|sql|lock|tmp|bak|png|jpe?g|gif|svg|webp|mp[34]|wav|mov|zip|gz|tar`.replace(
    '\n',
    '',
  );
const DOMAINS = 'com|org|net|io|dev|app|ai|edu|gov|co|uk|de|fr|cn|jp';

const LONGEST_PIECE = 500;

type ShapeName = 'address' | 'path' | 'file' | 'other';

interface Shape {
  name: ShapeName;
  /** Tried on one space-separated piece of the message. Its first group, if any, is read as a word. */
  pattern: RegExp;
  /** What a piece of this shape suggests: ideas apart by commas, each in one wording or several. */
  hints: string;
}

const FILE_HINTS = 'file, path, read';
const ADDRESS_HINTS = 'url, navigate fetch scrape, web browser';

// The first that fits stands.
const SHAPES: Shape[] = [
  { name: 'address', pattern: /^(?:https?:\/\/(?:www\.)?|www\.)([\w-]*)/i, hints: ADDRESS_HINTS },
  { name: 'address', pattern: /^(?:localhost|\d{1,3}(?:\.\d{1,3}){3}):\d+/i, hints: `${ADDRESS_HINTS}, port` },
  { name: 'other', pattern: /^[\w.+-]+@[\w-]+\.\w/, hints: 'email mail' },
  {
    name: 'address',
    pattern: new RegExp(`^(?:[\\w-]+\\.)*([\\w-]+)\\.(?:${DOMAINS})(?:/|$)`, 'i'),
    hints: ADDRESS_HINTS,
  },
  { name: 'path', pattern: new RegExp(`^(?:~|\\.\\.|[a-z]:)?[/\\\\].*\\.(${EXTENSIONS})$`, 'i'), hints: FILE_HINTS },
  { name: 'path', pattern: /^(?:~|\.{1,2}|[a-z]:)?[/\\][\w.]/i, hints: 'directory folder, path' },
  { name: 'other', pattern: /^[A-Z][a-z]+\.js$/, hints: 'library, file' },
  { name: 'file', pattern: new RegExp(`\\.(${EXTENSIONS})(?::\\d+)?$`, 'i'), hints: FILE_HINTS },
  { name: 'other', pattern: /^(?:[\w.-]+\/[\w.-]+)?#\d+$/, hints: 'issue pull_request, repository repo' },
  { name: 'other', pattern: /^(?!and\/or)[a-z][\w.-]+\/[a-z][\w.-]+$/i, hints: 'repository repo, owner' },
  { name: 'other', pattern: /^#([a-z][\w-]+)$/i, hints: 'channel tag' },
  { name: 'other', pattern: /^@\w/, hints: 'user' },
  { name: 'other', pattern: /^[A-Z]{2,10}-\d+$/, hints: 'issue ticket' },
  { name: 'other', pattern: /^\d{1,3}(?:\.\d{1,3}){3}$/, hints: 'ip host' },
  { name: 'other', pattern: /^-?\d{1,3}\.\d{2,}$/, hints: 'latitude coordinates number' },
  { name: 'other', pattern: /^\d{1,2}(?::\d\d)?[ap]m$|^\d{1,2}:\d\d$/i, hints: 'time' },
  {
    name: 'other',
    pattern: /^\d{4}-\d\d-\d\d|^(?:mon|tues|wednes|thurs|fri|satur|sun)day$|^tomorrow$/i,
    hints: 'date calendar',
  },
  { name: 'other', pattern: /^[$€£]\d/, hints: 'amount price' },
  { name: 'other', pattern: /^\d+x\d+$/, hints: 'width size' },
  { name: 'other', pattern: /^\d*[+*^]\d*$/, hints: 'calculate sum' },
  { name: 'other', pattern: /^\d+$/, hints: 'number' },
];

/** What kind of value a piece of a message is. Its own letters then say little: "notes.txt" is not about notes. */
export function shapeOf(piece: string): { name: ShapeName; word: string; hints: string } | undefined {
  if (piece.length > LONGEST_PIECE) return undefined;
  const bare = piece.replace(/^["'`“‘(<[]+|["'`”’)>\].,;:!?]+$/g, '');
  for (const { name, pattern, hints } of SHAPES) {
    const match = pattern.exec(bare);
    if (match) return { name, word: match[1] ?? '', hints };
  }
  return undefined;
}

export function namesFile(text: string): boolean {
  return text.split(/\s+/).some((piece) => shapeOf(piece)?.name === 'file');
}
