/**
 * Ollama cannot count tokens without reading them, so budgets use this estimate. It follows how byte-pair tokenizers
 * split text, which keeps it close for prose, code, JSON, numbers and other scripts alike.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += costOf(text.charCodeAt(index));
  return Math.ceil(tokens);
}

/** The longest start of `text` that fits in `tokens`. */
export function takeTokens(text: string, tokens: number): string {
  let end = 0;
  for (let left = tokens; end < text.length; end++) {
    left -= costOf(text.charCodeAt(end));
    if (left < 0) break;
  }
  return text.slice(0, end).replace(/[\ud800-\udbff]$/, '');
}

// Sixteenths add up exactly.
function costOf(code: number): number {
  if (code >= 97 && code <= 122) return 3 / 16;
  if (code === 32) return 3 / 16;
  if (code >= 48 && code <= 57) return 1;
  if (code >= 65 && code <= 90) return 8 / 16;
  if (code < 128) return 7 / 16;
  return code < 0x800 ? 10 / 16 : 1;
}
