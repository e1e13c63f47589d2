import { z } from 'zod';

export const WORD = '[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?';
export const WORD_RULE =
  'at most 63 letters, digits and the signs - _ . with a letter or digit at each end';

export const labelValue = z.string().regex(new RegExp(`^(${WORD})?$`), `Use ${WORD_RULE}.`);

export const LABEL_KEY = new RegExp(`^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?/)?${WORD}$`);
export const LABEL_KEY_REMEDY = `Use ${WORD_RULE}, after an optional prefix such as example.com/.`;

export const taintList = z.array(
  z.strictObject({
    key: z.string().regex(LABEL_KEY, LABEL_KEY_REMEDY).describe('Unique within a pool.'),
    value: labelValue.default('').describe('The value.'),
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']).describe('The effect.'),
  }),
);

export type Taint = z.output<typeof taintList>[number];
