import type { SendOptions } from '../core/chat/chat.ts';
import type { UserPrompts } from '../core/host.ts';
import { flagsCovering, isAllowedByFlags } from './approval.ts';
import type { Keyboard } from './keyboard.ts';
import type { Options } from './options.ts';
import type { Questions } from './questions.ts';
import type { Screen } from './screen.ts';

export interface Consent {
  prompts: UserPrompts;
  approve: NonNullable<SendOptions['approve']>;
}

/** Flags answer first, then the person at the keyboard. With neither the answer is no, and a note names the flag. */
export async function arrangeConsent(options: Options, screen: Screen, keyboard?: Keyboard): Promise<Consent> {
  const person: Questions | undefined = keyboard && new (await import('./questions.ts')).Questions(keyboard);
  return {
    prompts: {
      ...person,
      ...(options.yes && { askSampling: async () => true }),
      async askTrust(requests) {
        if (options.trust) return true;
        if (person) return person.askTrust(requests);
        for (const { file } of requests) {
          screen.note(
            `${file} was not used, since nobody is here to approve it. Read it, then pass --trust.`,
            'yellow',
          );
        }
        return false;
      },
    },
    async approve(request, signal) {
      if (isAllowedByFlags(request, options)) return 'once';
      if (person) return person.approve(request, signal);
      const { name } = request.call;
      const flags = flagsCovering(request).join(' or ');
      const remedy = flags ? `Pass ${flags}.` : `${request.reason} No flag approves that.`;
      screen.note(`${name} was refused, since nobody is here to approve it. ${remedy}`, 'yellow');
      return 'deny';
    },
  };
}
