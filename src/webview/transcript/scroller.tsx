import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from '../controls.tsx';
import { post, useUpdates } from '../store.ts';

const AT_END_PX = 6;
const NEAR_TOP_PX = 400;

interface Props {
  /** The id of the first turn shown. */
  first?: string;
  more: boolean;
  children: ComponentChildren;
}

/** Follows the answer until the reader scrolls up or selects text, and fetches earlier turns on the way up. */
export function Scroller({ first, more, children }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const place = useRef({ following: true, top: 0, size: '', fromEnd: 0, asked: '' }).current;
  const [atEnd, setAtEnd] = useState(true);

  const toEnd = (): void => {
    place.following = true;
    box.current?.scrollTo({ top: box.current.scrollHeight });
    place.top = box.current?.scrollTop ?? 0;
    setAtEnd(true);
  };
  const askEarlier = (): void => {
    if (!more || !first || place.asked === first) return;
    place.asked = first;
    post({ type: 'earlier', before: first });
  };
  const onScroll = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    const { scrollTop } = currentTarget;
    if (isAtEnd(currentTarget)) place.following = true;
    // A change of the panel's size also moves it up, and that is not the reader's doing.
    else if (scrollTop < place.top && sizeOf(currentTarget) === place.size) place.following = false;
    place.top = scrollTop;
    setAtEnd(place.following);
    if (scrollTop < NEAR_TOP_PX) askEarlier();
  };

  useUpdates((update) => {
    if (box.current && update.type === 'earlier') place.fromEnd = box.current.scrollHeight - box.current.scrollTop;
  });
  useLayoutEffect(() => {
    if (box.current && place.fromEnd) box.current.scrollTop = box.current.scrollHeight - place.fromEnd;
    place.fromEnd = 0;
  }, [first]);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      place.size = sizeOf(box.current);
      const selection = getSelection();
      if (selection?.isCollapsed === false && box.current?.contains(selection.anchorNode)) place.following = false;
      if (place.following) toEnd();
      else setAtEnd(isAtEnd(box.current));
    });
    for (const element of [box.current, box.current?.firstElementChild]) if (element) observer.observe(element);
    // What the user has just sent should be in view.
    window.addEventListener('sent', toEnd);
    return () => {
      observer.disconnect();
      window.removeEventListener('sent', toEnd);
    };
  }, []);

  // Unfolding something is reading it: the view must not run on to the end.
  const onClick = ({ target }: Event): void => {
    if ((target as Element).closest('.fold[aria-expanded=false]')) place.following = false;
  };

  return (
    <div class="transcript">
      <div
        ref={box}
        class="scroller"
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        onScroll={onScroll}
        onClickCapture={onClick}
      >
        <div class="turns">
          {more && (
            <button class="link earlier" onClick={askEarlier}>
              Show earlier messages
            </button>
          )}
          {children}
        </div>
      </div>
      {!atEnd && <IconButton icon="arrow-down" label="Scroll to the end" onClick={toEnd} />}
    </div>
  );
}

const sizeOf = (box: HTMLElement | null): string => `${box?.offsetWidth}x${box?.offsetHeight}`;

function isAtEnd(box: HTMLElement | null): boolean {
  return !box || box.scrollHeight - box.scrollTop - box.clientHeight < AT_END_PX;
}
