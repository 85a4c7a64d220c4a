import { IMAGE_TYPES, MAX_IMAGE_BYTES, type Readiness } from '../../protocol/panel.ts';
import type { Problem } from '../../protocol/problem.ts';
import { post } from '../store.ts';

/** Attaches the clipboard's images, or says why not. */
export function pasteImages(event: ClipboardEvent, readiness: Readiness): Problem | undefined {
  const images = [...(event.clipboardData?.files ?? [])].filter(({ type }) => type.startsWith('image/'));
  // Spreadsheets and word processors put a picture of the text beside the text.
  if (images.length === 0 || event.clipboardData?.types.includes('text/plain')) return undefined;
  event.preventDefault();
  if (readiness.kind === 'ready' && !readiness.model.vision) {
    const message = `${readiness.model.name} cannot see images.`;
    return { code: 'no-vision', message, remedy: 'Choose a model marked “vision” and paste again.' };
  }
  if (images.some(({ type, size }) => !IMAGE_TYPES.includes(type) || size > MAX_IMAGE_BYTES)) {
    const remedy = `Paste a PNG, JPEG or WebP image of at most ${MAX_IMAGE_BYTES / 2 ** 20} MB.`;
    return { code: 'image-refused', message: 'That image cannot be attached.', remedy };
  }
  for (const image of images) {
    const reader = new FileReader();
    reader.onload = () =>
      post({ type: 'attach-image', mimeType: image.type, data: String(reader.result).replace(/^.*?,/, '') });
    reader.readAsDataURL(image);
  }
  return undefined;
}
