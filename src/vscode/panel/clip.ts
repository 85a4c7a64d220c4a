import type { ChatEvent, UserMessage } from '../../protocol/events.ts';
import { RESULT_PREVIEW_CHARS, type ShownProblem } from '../../protocol/panel.ts';
import type { Problem } from '../../protocol/problem.ts';
import type { ApprovalRequest, ToolOutput } from '../../protocol/tools.ts';
import type { Part, Turn } from '../../protocol/transcript.ts';

// What crosses to the webview: file contents and large results stay behind. A call's arguments are never cut.

export type ShowProblem = (problem: Problem) => ShownProblem;

const IMAGE_PREVIEW_CHARS = 300_000;

/** Undefined for an event that the panel has no use for. */
export function clipEvent(event: ChatEvent, show: ShowProblem): ChatEvent | undefined {
  switch (event.type) {
    case 'tools-offered':
    case 'summarised':
      return undefined;
    case 'turn-started':
      return { ...event, message: clipMessage(event.message) };
    case 'approval-asked':
      return { ...event, request: clipApproval(event.request) };
    case 'call-ended':
      return { ...event, output: clipOutput(event.output) };
    case 'notice':
    case 'turn-ended':
      return event.problem ? { ...event, problem: show(event.problem) } : event;
    default:
      return event;
  }
}

export function clipTurn(turn: Turn, show: ShowProblem): Turn {
  const clipPart = (part: Part): Part => {
    if (part.kind === 'reply') return part;
    if (part.kind === 'notice') return { ...part, problem: show(part.problem) };
    const { output, approval } = part;
    return { ...part, output: output && clipOutput(output), approval: approval && clipApproval(approval) };
  };
  const { message, parts, problem } = turn;
  return { ...turn, message: clipMessage(message), parts: parts.map(clipPart), problem: problem && show(problem) };
}

function clipMessage({ text, attachments }: UserMessage): UserMessage {
  return {
    text,
    attachments: attachments?.map(({ label, image }) => ({ label, image: image && { ...image, data: '' } })),
  };
}

/** The two sides of an edit are shown in the diff editor. */
function clipApproval(request: ApprovalRequest): ApprovalRequest {
  return { ...request, edit: request.edit && { path: request.edit.path, after: '' } };
}

function clipOutput(output: ToolOutput): ToolOutput {
  let room = IMAGE_PREVIEW_CHARS;
  return {
    ...output,
    // One character over tells the webview that there is more.
    text: output.text.slice(0, RESULT_PREVIEW_CHARS + 1),
    images: output.images?.map((image) => ((room -= image.data.length) < 0 ? { ...image, data: '' } : image)),
    edit: output.edit && { ...output.edit, before: undefined },
  };
}
