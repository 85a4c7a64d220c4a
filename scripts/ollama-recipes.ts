// The models that can be imported from Hugging Face (all Apache-2.0), and what Ollama has to be told about each.

export type ReadFile = (repository: string, name: string) => Promise<string>;

export interface Recipe {
  repository: string;
  weights: string[];
  quantize: 'q8_0' | 'q4_K_M';
  /** Ollama's converter takes each for a Llama. These are its right names in the GGUF header. */
  architecture: string;
  preTokenizer: string;
  template(read: ReadFile): Promise<string>;
}

export const TEST_MODEL = 'smollm2:1.7b';

const SMOLLM2 = {
  repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
  weights: ['model.safetensors'],
  quantize: 'q8_0',
  architecture: 'llama',
  // The default splits JSON as the model never saw it.
  preTokenizer: 'smollm',
  template: smollm2Template,
} satisfies Recipe;

const SMOLLM3 = {
  repository: 'HuggingFaceTB/SmolLM3-3B',
  weights: ['model-00001-of-00002.safetensors', 'model-00002-of-00002.safetensors'],
  quantize: 'q4_K_M',
  architecture: 'smollm3',
  preTokenizer: 'smaug-bpe',
  template: smollm3Template,
} satisfies Recipe;

export const RECIPES: Record<string, Recipe> = {
  [TEST_MODEL]: SMOLLM2,
  'smollm2:360m': { ...SMOLLM2, repository: 'HuggingFaceTB/SmolLM2-360M-Instruct' },
  'smollm3:3b': SMOLLM3,
};

const CALL = '{"name": "{{ $c.Function.Name }}", "arguments": {{ $c.Function.Arguments }}}';

/** With the tool prompt that the model's card gives. As in Ollama's library, it replaces the system message. */
async function smollm2Template(read: ReadFile): Promise<string> {
  const card = await read(SMOLLM2.repository, 'README.md');
  const toolPrompt = wording(card, /system_prompt = Template\("""([^]+?)"""\)/).replace(/ +$/gm, '');
  return [
    `{{ if .Tools }}<|im_start|>system\n${toolPrompt.replace('{{ tools }}', '{{ .Tools }}')}<|im_end|>\n`,
    '{{ else if .System }}<|im_start|>system\n{{ .System }}<|im_end|>\n{{ end }}',
    chatMl({
      result: '<tool_response>\n{{ .Content }}\n</tool_response>',
      calls: `<tool_call>[{{ range $k, $c := .ToolCalls }}{{ if $k }}, {{ end }}${CALL}{{ end }}]</tool_call>`,
    }),
  ].join('');
}

/** Renders as the model's own Jinja template does, in the words that stand there. Tools print as JSON. */
async function smollm3Template(read: ReadFile): Promise<string> {
  const jinja = await read(SMOLLM3.repository, 'chat_template.jinja');
  const quoted = (start: string): string =>
    JSON.parse(wording(jinja, new RegExp(String.raw`("${start}(?:[^"\\]|\\.)*")`))) as string;
  const noThought = '{{ if not $.Think }}<think>\n\n</think>\n{{ end }}';
  return [
    `<|im_start|>system\n${quoted('## Metadata')}${quoted('Knowledge')}${quoted('Today')}{{ currentDate }}\n`,
    `${quoted('Reasoning Mode')}{{ if .Think }}/think{{ else }}/no_think{{ end }}\n\n${quoted('## Custom')}`,
    `{{ if .System }}{{ .System }}\n\n{{ else }}${quoted(String.raw`You are(?=[^"]*Face\.\\n)`)}{{ end }}`,
    `{{ if .Tools }}${quoted('### Tools')}${quoted('You may call')}{{ range .Tools }}{{ json .Function }}\n{{ end }}`,
    `${quoted('</tools>')}\n\n{{ end }}<|im_end|>\n`,
    chatMl({
      result: '{{ .Content }}',
      // Ollama's parser takes the first text after `.ToolCalls` for the tag that opens a call.
      calls: `<tool_call>\n{{ range $k, $c := .ToolCalls }}{{ if $k }}\n</tool_call>\n<tool_call>\n{{ end }}${CALL}{{ end }}\n</tool_call>`,
      thought: `{{ if and $.Think .Thinking }}<think>{{ .Thinking }}</think>{{ end }}${noThought}`,
      opening: noThought,
    }),
  ].join('');
}

function chatMl(parts: { result: string; calls: string; thought?: string; opening?: string }): string {
  return [
    '{{ range $i, $_ := .Messages }}{{ $last := eq (len (slice $.Messages $i)) 1 }}',
    '{{ if eq .Role "user" }}<|im_start|>user\n{{ .Content }}<|im_end|>\n',
    `{{ else if eq .Role "tool" }}<|im_start|>user\n${parts.result}<|im_end|>\n`,
    `{{ else if eq .Role "assistant" }}<|im_start|>assistant\n${parts.thought ?? ''}`,
    `{{ if .Content }}{{ .Content }}{{ else if .ToolCalls }}${parts.calls}{{ end }}`,
    '{{ if not $last }}<|im_end|>\n{{ end }}{{ end }}',
    `{{ if and $last (ne .Role "assistant") }}<|im_start|>assistant\n${parts.opening ?? ''}{{ end }}{{ end }}`,
  ].join('');
}

function wording(text: string, pattern: RegExp): string {
  const found = pattern.exec(text)?.[1];
  if (!found) throw new Error(`The model's files no longer give its prompt: nothing matches ${pattern}.`);
  return found;
}
