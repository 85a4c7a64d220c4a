import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { describeActivity, type Activity } from '../../protocol/events.ts';
import { Icon } from '../controls.tsx';

const SHOW_SECONDS_FROM = 3;

export function Waiting({ activity }: { activity?: Activity }): JSX.Element {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((count) => count + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <p class="activity">
      <Icon name="loading" spin />
      <span class="clipped">{activity ? describeActivity(activity) : 'Working'}</span>
      {seconds >= SHOW_SECONDS_FROM && <span>· {seconds} s</span>}
    </p>
  );
}
