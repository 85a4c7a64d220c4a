import { isUtf8 } from 'node:buffer';
import { fail } from '../../../protocol/problem.ts';
import { decode } from '../content.ts';
import { findReplacement, type Change } from './replace.ts';

const THINKING = /^<\/?think(?:ing)?>/im;
const COMMENT = /^(?:\/\/|#|\{?\/\*|<!--|--)\s*/;
const PLACEHOLDER =
  /^[([]?(?:(?:\.\.\.|…) ?[([]?(?:the )?(?:rest|existing|remaining|other|previous|same|unchanged) |(?:the )?rest of (?:the )?(?:code|file|function|class)(?:$|.{0,30}(?:same|unchanged|here|\.\.\.)))/i;

/** Lines such as `// ... existing code ...`, which stand for code that the edit would then delete. */
function hasElision(text: string): boolean {
  return text.split('\n').some((line) => {
    const said = line.trim().replace(COMMENT, '');
    return PLACEHOLDER.test(said) || (said !== line.trim() && /^(?:\.\.\.|…) ?(?:\*\/\}?|-->)?$/.test(said));
  });
}

/** The file's bytes after `change`. Those outside the replaced piece stay as they are, whatever the encoding. */
export function rewrite(before: Buffer | undefined, change: Change, label: string): Buffer {
  const { oldText, newText } = change;
  if (THINKING.test(newText.trimStart()) && !THINKING.test(before ? decode(before) : '')) {
    fail('edit-has-thinking', 'new_text holds your thinking.', 'Send only the text that belongs in the file.');
  }
  if (!before) return Buffer.from(newText);
  if (!oldText.trim() && !decode(before).trim()) return Buffer.concat([before, Buffer.from(newText)]);
  if (!oldText) {
    fail(
      'edit-would-overwrite',
      `${label} already exists.`,
      'Give the piece to replace as old_text. To add text, give the line next to it, and repeat that line in new_text.',
    );
  }
  if (hasElision(newText) && !hasElision(oldText)) {
    fail('edit-has-elision', 'new_text has a placeholder for code left out.', 'Replace only the lines that change.');
  }

  // Latin-1 maps each byte to one character and back, so a file of unknown encoding survives the round trip.
  const encoding = isUtf8(before) ? 'utf8' : 'latin1';
  const content = before.toString(encoding);
  const foreign = (): never =>
    fail('edit-encoding', `${label} is not UTF-8, so only its plain ASCII text can be edited.`, 'Save it as UTF-8.');
  if (encoding === 'latin1' && /\P{ASCII}/u.test(oldText + newText)) foreign();
  const mark = content.startsWith('\ufeff') ? 1 : 0;
  const show = (piece: string): string => decode(Buffer.from(piece, encoding));
  const { start, end, text } = findReplacement(content.slice(mark), change, label, show);
  // In Shift-JIS and its kin, the second byte of a character can look like a letter.
  if (encoding === 'latin1' && content.charCodeAt(start - 1) > 0x7f && content.charCodeAt(start) >= 0x30) foreign();

  const after = Buffer.from(content.slice(0, mark + start) + text + content.slice(mark + end), encoding);
  if (after.equals(before))
    fail(
      'edit-no-change',
      'Nothing was changed: new_text is the same as old_text.',
      'To add text, call again with old_text and the addition in new_text.',
    );
  return after;
}
