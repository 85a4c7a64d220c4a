import type { CallToolResult, ContentBlock, GetPromptResult, ReadResourceResult } from '@modelcontextprotocol/client';
import type { Attachment, UserMessage } from '../../protocol/events.ts';
import type { Image, ToolOutput } from '../../protocol/tools.ts';
import { IMAGE_BYTES, RESULT_CHARS, RESULT_IMAGES } from './limits.ts';

type Redact = (text: string) => string;
type Contents = ReadResourceResult['contents'][number];

/** One piece of a result, as a model can take it. */
interface Part {
  text?: string;
  image?: Image;
}

const COMPARED_VALUES = 50;
const IMAGE_TYPE = /^image\/(png|jpeg|webp|gif)$/;
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|javascript)\b/;

function fromBytes(data: string, mimeType = 'unknown type'): Part {
  const bytes = Buffer.byteLength(data, 'base64');
  if (IMAGE_TYPE.test(mimeType) && bytes <= IMAGE_BYTES) return { image: { mimeType, data } };
  if (TEXT_TYPE.test(mimeType)) return { text: Buffer.from(data, 'base64').toString() };
  return { text: `[${bytes} bytes of ${mimeType}, not shown]` };
}

function fromContents(contents: Contents): Part {
  return 'text' in contents ? { text: contents.text } : fromBytes(contents.blob, contents.mimeType);
}

function fromBlock(block: ContentBlock): Part {
  switch (block.type) {
    case 'text':
      return { text: block.text };
    case 'image':
    case 'audio':
      return fromBytes(block.data, block.mimeType);
    case 'resource_link':
      return { text: `Resource "${block.name}" at ${block.uri}${block.description ? `: ${block.description}` : ''}` };
    case 'resource': {
      const { text, image } = fromContents(block.resource);
      return image ? { image } : { text: `Resource ${block.resource.uri}:\n${text}` };
    }
  }
}

function fit(text: string, redact: Redact): string {
  const safe = redact(text);
  if (safe.length <= RESULT_CHARS) return safe;
  // A slice alone would keep the whole string in memory.
  const head = Buffer.from(safe.slice(0, RESULT_CHARS)).toString();
  return `${head}\n[${safe.length - RESULT_CHARS} more characters were cut off]`;
}

export function toToolOutput({ content, structuredContent, isError }: CallToolResult, redact: Redact): ToolOutput {
  const parts = content.map(fromBlock);
  const texts = parts.flatMap(({ text }) => text || []);
  const images = parts.flatMap(({ image }) => image ?? []);
  if (structuredContent !== undefined && !isRepeatedIn(content, structuredContent)) {
    texts.push(JSON.stringify(structuredContent));
  }
  if (images.length > RESULT_IMAGES) texts.push(`[${images.length - RESULT_IMAGES} more images, not shown]`);
  return {
    text: fit(texts.join('\n'), redact),
    ...(isError && { isError }),
    ...(images.length > 0 && { images: images.slice(0, RESULT_IMAGES) }),
  };
}

/** Most servers repeat their structured content in the blocks, and a model should read it once. Some give only a headline. */
function isRepeatedIn(content: ContentBlock[], data: unknown): boolean {
  const written = valuesIn(content).join('\n');
  // Python's JSON spells letters outside ASCII as escapes.
  const unescaped = written.replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  const isWritten = (value: string): boolean =>
    written.includes(value) || unescaped.includes(JSON.stringify(value).slice(1, -1));
  return content.length > 0 && valuesIn(data).slice(0, COMPARED_VALUES).every(isWritten);
}

function valuesIn(data: unknown): string[] {
  if (typeof data === 'object' && data !== null) return Object.values(data).flatMap(valuesIn);
  return typeof data === 'string' || typeof data === 'number' ? [String(data)] : [];
}

function toAttachment(label: string, { text, image }: Part, redact: Redact): Attachment {
  return image ? { label: redact(label), image } : { label: redact(label), text: fit(text ?? '', redact) };
}

export function toAttachments({ contents }: ReadResourceResult, redact: Redact): Attachment[] {
  return contents.map((one) => toAttachment(one.uri, fromContents(one), redact));
}

/** A prompt becomes one message. Where it scripts both sides of an exchange, each line says who speaks. */
export function toUserMessage(name: string, { messages }: GetPromptResult, redact: Redact): UserMessage {
  const isDialogue = messages.some(({ role }) => role === 'assistant');
  const texts: string[] = [];
  const attachments: Attachment[] = [];
  for (const { role, content } of messages) {
    if (content.type === 'resource') {
      attachments.push(toAttachment(content.resource.uri, fromContents(content.resource), redact));
      continue;
    }
    const part = fromBlock(content);
    if (part.image) attachments.push(toAttachment(name, part, redact));
    else texts.push(`${isDialogue ? `${role === 'user' ? 'User' : 'Assistant'}: ` : ''}${part.text}`);
  }
  return { text: fit(texts.join('\n\n'), redact), ...(attachments.length > 0 && { attachments }) };
}
