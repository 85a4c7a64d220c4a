const MAX_PERIOD = 600;
const WINDOW = 8000;

/** Whether the output ends in one piece over and over. Reads only the end, so it can run while a reply streams. */
export function isRunaway(text: string): boolean {
  const tail = text.slice(-WINDOW);
  for (let period = 1; period <= MAX_PERIOD; period++) {
    let length = period;
    while (length < tail.length && tail[tail.length - 1 - length] === tail[tail.length - 1 - length + period]) length++;
    if (length >= 5 * period && length >= lengthAllowed(tail.slice(-period))) return true;
  }
  return false;
}

/** Rules, padding, zeros and empty table rows repeat honestly for much longer than words do. */
function lengthAllowed(piece: string): number {
  if (/<\||\|>/.test(piece)) return 300;
  const isData = !/\p{L}{2}/u.test(piece.replace(/null|none|true|false|nan/gi, '')) || /[|{<\t]|",/.test(piece);
  if (isData) return 4000;
  return new Set(piece).size <= 2 ? 2000 : 1000;
}
