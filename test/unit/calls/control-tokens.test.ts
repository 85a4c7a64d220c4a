import assert from 'node:assert/strict';
import fc from 'fast-check';
import { neutralise, restoreNeutralised } from '../../../src/core/tools/calls/control-tokens.ts';
import { CALL_CLOSERS, CALL_OPENERS, RESULT_OPENERS, THINKING_TAGS } from '../../../src/core/tools/calls/markers.ts';

const TOKENS = [
  ...'<|im_start|> <|start_header_id|> <|endoftext|> <｜User｜> <start_of_turn> <|turn> <turn|> <|"|> <eos>'.split(' '),
  ...'[INST] [/INST] [SYSTEM_PROMPT] [/TOOL_RESULTS] <<SYS>> </tool_response> <function='.split(' '),
  ...[...CALL_OPENERS, ...CALL_CLOSERS, ...RESULT_OPENERS, ...THINKING_TAGS].flat().filter((one) => /^[<[]/.test(one)),
];

describe('control tokens', () => {
  it('are broken in every family', () => {
    assert.deepEqual(
      TOKENS.filter((token) => neutralise(`a${token}b`).includes(token)),
      [],
    );
  });

  it('leave code and HTML alone', () => {
    const code =
      '<div class="a"><span>x</span></div> f <| x |> g; a <|> b; Map<K, V> xs[INDEX] [ARGS] <tool> <parameter>';
    assert.equal(neutralise(code), code);
  });

  it('cannot be pieced together, and are restored exactly', () => {
    const piece = fc.constantFrom(...TOKENS, '<', '[', '\\', '|', '>', 'im_end', '<\\|im_end|>', '[\\INST]', ' ');
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const safe = neutralise(pieces.join(''));
        assert.ok(!TOKENS.some((token) => safe.includes(token)));
        assert.equal(restoreNeutralised(safe), pieces.join(''));
      }),
      { seed: 4, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
    );
  });
});
