import assert from 'node:assert/strict';
import { isSmallTalk } from '../../../src/core/tools/selection/small-talk.ts';

describe('isSmallTalk', () => {
  it('knows greetings and thanks', () => {
    const texts = ['hi', 'Hello there! 👋', 'Hey, how’s it going?', 'ok, thanks a lot', '¡Buenos días!', 'Tschüss'];
    for (const text of [...texts, 'Здравствуйте', '你好！', 'ありがとうございます', '안녕하세요', 'नमस्ते']) {
      assert.ok(isSmallTalk(text), text);
    }
  });

  it('lets requests and answers through', () => {
    const texts = [
      '',
      'ok',
      'yes',
      'again',
      'hi, list my files',
      'thanks, now do it again',
      'history',
      'hello.txt',
      'hi 2',
    ];
    for (const text of [...texts, 'Thanks! Again?', 'hola, crea una carpeta', '你好，天气如何']) {
      assert.ok(!isSmallTalk(text), text);
    }
  });
});
