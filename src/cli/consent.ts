import type { SendOptions } from '../core/chat/chat.ts';
import type { UserPrompts } from '../core/host.ts';
import { alwaysAsks, isAllowedByFlags } from './approval.ts';
import type { Keyboard } from './keyboard.ts';
import type { Options } from './options.ts';
import type { Questions } from './questions.ts';
import type { Screen } from './screen.ts';

interface Consent {
  prompts: UserPrompts;
  approve: NonNullable<SendOptions['approve']>;
}

/** Flags answer first, then the person at the keyboard. With neither, the answer is no. */
export async function arrangeConsent(options: Options, screen: Screen, keyboard?: Keyboard): Promise<Consent> {
  const person: Questions | undefined = keyboard && new (await import('./questions.ts')).Questions(keyboard);
  return {
    prompts: {
      ...person,
      ...(options.yes && { askSampling: async () => true }),
      ...(options.trust && { askTrust: async () => true }),
    },
    async approve(request, signal) {
      if (isAllowedByFlags(request, options)) return 'once';
      if (person) return person.approve(request, signal);
      const { name } = request.call;
      const remedy = alwaysAsks(request)
        ? `${request.reason} No flag approves that.`
        : `Pass --allow ${name} or --yes.`;
      screen.note(`${name} was refused, since nobody is here to approve it. ${remedy}`, 'yellow');
      return 'deny';
    },
  };
}
