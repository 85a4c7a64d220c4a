// The markup that model families put around a call. Where one marker starts another, the longer comes first.

export const CALL_OPENERS = [
  '<tool_call>',
  '<tool_calls>',
  '<toolcall>',
  '<TOOLCALL>',
  '<function_call>',
  '<function_calls>',
  '<|python_tag|>',
  '<|tool_call|>',
  '<|tool_calls|>',
  '<|tool_call>',
  '<|tool_call_start|>',
  '<start_function_call>',
  '<｜tool▁calls▁begin｜>',
  '<｜tool▁call▁begin｜>',
  '<|channel|>commentary to=',
  '[TOOL_CALLS]',
  '[TOOL_REQUEST]',
  'functools',
];

export const CALL_CLOSERS = [
  '</tool_call>',
  '</tool_calls>',
  '</toolcall>',
  '</TOOLCALL>',
  '</function_call>',
  '</function_calls>',
  '<|/tool_call|>',
  '<|/tool_calls|>',
  '<tool_call|>',
  '<|tool_call_end|>',
  '<end_function_call>',
  '<｜tool▁calls▁end｜>',
  '<｜tool▁call▁end｜>',
  '[/TOOL_CALLS]',
  '[END_TOOL_REQUEST]',
  '<|call|>',
  '<|eom_id|>',
  '<|eot_id|>',
  '<|im_end|>',
  '<|end|>',
  '<｜end▁of▁sentence｜>',
  '<end_of_turn>',
  '</s>',
];

/** After a call, these begin a result that the model made up. */
export const RESULT_OPENERS = ['<tool_response>', '<|tool_response>', '[TOOL_RESULTS]', '<｜tool▁outputs▁begin｜>'];

export const THINKING_TAGS = new Map([
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['[THINK]', '[/THINK]'],
  ['<|channel>thought', '<channel|>'],
]);
