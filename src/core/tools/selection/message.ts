const READ_AT_EACH_END = 1000;
const MAX_CLAUSES = 8;
const CLAUSE_END =
  /[.!?;,]\s+|[\n。；，]|\s(?:and(?! \d)|then|after that|afterwards|before|also|y|et|und|luego|puis|dann|и|затем)\s|然后|并且/i;

/** Between the stages of a request. */
export const THEN = /(?:,| and|\.)\s+(?:then|after that|afterwards)\b,?/i;

/** In a long paste, the request stands at the start or the end. */
export function gistOf(text: string): string {
  if (text.length <= 2 * READ_AT_EACH_END) return text;
  return `${text.slice(0, READ_AT_EACH_END)}\n${text.slice(-READ_AT_EACH_END)}`;
}

/** The parts that may each ask for another tool. None when there is but one. */
export function clausesOf(text: string): string[] {
  const clauses = text.split(CLAUSE_END).filter((clause) => clause.trim());
  if (clauses.length < 2) return [];
  return clauses.filter((_, position) => position < MAX_CLAUSES / 2 || position >= clauses.length - MAX_CLAUSES / 2);
}

/** A single question, which wants to know and not to change. */
export function onlyAsks(text: string): boolean {
  return /^\W*(?:what|which|who|when|where|how (?:many|much)|is|are|does|did)\b[^.!?\n]*\?\s*$/i.test(text);
}
