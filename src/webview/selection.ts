import { options } from 'preact';

/** Rewriting a text node, as each streamed token does, drops the selection inside it; this puts it back. */
export function keepSelectionAcrossRenders(): void {
  options.debounceRendering = (render) =>
    queueMicrotask(() => {
      const selection = getSelection();
      if (!selection || selection.isCollapsed) return render();
      const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
      render();
      if (!anchorNode?.isConnected || !focusNode?.isConnected) return;
      if (selection.anchorOffset === anchorOffset && selection.focusOffset === focusOffset) return;
      selection.setBaseAndExtent(
        anchorNode,
        within(anchorNode, anchorOffset),
        focusNode,
        within(focusNode, focusOffset),
      );
    });
}

function within(node: Node, offset: number): number {
  return Math.min(offset, node instanceof Text ? node.length : node.childNodes.length);
}
