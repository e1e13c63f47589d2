import { STACK } from './deploy';
import type { Remedy } from './world';

/** What a message may advise on any cloud. */
export const COMMON_REMEDIES: Record<string, Remedy> = {
  recover: {
    says: new RegExp(`Run the command recover ${STACK}(?! --)`),
    follow: async (_, user) => void (await user.command('recover', STACK)),
  },
  'recover a lost state': {
    says: new RegExp(`recover ${STACK} --lost-state`),
    follow: async ([words], user) => void (await user.command(...words.split(' '), '--yes')),
  },
};
