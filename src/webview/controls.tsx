import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

const COPIED_MS = 1500;

export function Icon({ name, spin }: { name: string; spin?: boolean }): JSX.Element {
  return <span class={`codicon codicon-${name}${spin ? ' spin' : ''}`} aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  disabled?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, disabled, onClick }: IconButtonProps): JSX.Element {
  return (
    <button class="tool" title={label} aria-label={label} disabled={disabled} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function CopyButton({ label, text }: { label: string; text: string }): JSX.Element {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  };
  return <IconButton icon={copied ? 'check' : 'copy'} label={copied ? 'Copied' : label} onClick={copy} />;
}

/** What is folded away is not in the document at all. */
export function Fold({ title, children }: { title: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button class="fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        {title}
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
      </button>
      {open && children}
    </>
  );
}

export function ChipLabel({ icon, label }: { icon: string; label: string }): JSX.Element {
  return (
    <>
      <Icon name={icon} />
      <span class="clipped">{label}</span>
    </>
  );
}

/** Enter by itself, and not the one that ends an input method's composition. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !event.isComposing;
}

/** Never takes the focus from the rest of the editor: then the input gets it when the user comes back. */
export function focusInput(): void {
  if (document.hasFocus()) document.getElementById('message')?.focus();
  else (document.activeElement as HTMLElement | null)?.blur();
}
