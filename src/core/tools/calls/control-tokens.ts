// A backslash after the opening bracket keeps a tokenizer from seeing the token, and a model can copy it exactly.
// Text that already has backslashes there gets one more, so that restoring is exact.

const ANGLE_TOKENS = [
  String.raw`[|｜][\w▁/":.-]{1,60}[|｜]?>`,
  String.raw`(?:tool|tool_call|tool_response|channel|turn|image|audio)\|>`,
  String.raw`/?(?:tool_?calls?|TOOLCALL|tool_response|tool_result|function_calls?|think(?:ing)?|arg_key|arg_value)>`,
  String.raw`(?:start|end)_(?:of_(?:turn|image)|function_(?:call|response|declaration))>`,
  // `</s>` is also rare HTML, but it ends Mistral's turn wherever it stands.
  String.raw`(?:bos|eos|/?SYS>|/s)>|(?:function|parameter)=`,
].join('|');
const SQUARE_TOKENS = String.raw`/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|(?:END_)?TOOL_(?:CALLS|RESULTS|CONTENT|REQUEST)|THINK|gMASK)\]`;

const BRACKET = new RegExp(String.raw`<(?=\\*(?:${ANGLE_TOKENS}))|\[(?=\\*${SQUARE_TOKENS})`, 'g');
const ESCAPED_BRACKET = new RegExp(String.raw`(${BRACKET.source})\\`, 'g');

/** Keeps text from outside from ending a turn, or posing as a call or a result. */
export function neutralise(text: string): string {
  return text.replace(BRACKET, '$&\\');
}

export function restoreNeutralised(text: string): string {
  return text.replace(ESCAPED_BRACKET, '$1');
}
