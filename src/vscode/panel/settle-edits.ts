import * as vscode from 'vscode';
import type { Chat } from '../../core/chat/chat.ts';
import { editsOf, type Turn } from '../../protocol/transcript.ts';

const UNDO = 'Undo edits';

/** Turns that are dropped take their Undo with them, so this offers it first. False when the user backs out. */
export async function settleEdits(chat: Chat, firstDropped: Turn): Promise<boolean> {
  const { turns } = chat.transcript;
  const edited = turns.slice(turns.indexOf(firstDropped)).filter((turn) => !turn.editsUndone && editsOf(turn).length);
  if (edited.length === 0) return true;
  const options = {
    modal: true,
    detail: 'The answers that will be replaced changed files. Later, that cannot be undone from here.',
  };
  const answer = await vscode.window.showWarningMessage('Undo the edits first?', options, UNDO, 'Keep edits');
  if (answer === UNDO) for (const { id } of edited.toReversed()) await chat.undoEdits(id);
  return answer !== undefined;
}
