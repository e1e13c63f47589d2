import { z } from 'zod';
import { defineReads, defineSteps, leftOut } from '../core/step-descriptor';
import { tagRead, tagSteps, targetShape } from '../hooks/tag-steps';

const access = z.object({
  region: z.string(),
  hostedZoneRole: leftOut(z.string()),
  endpoints: leftOut(z.record(z.string(), z.string())),
});

const target = z.object({
  ...targetShape,
  type: z.enum(['subnet', 'hosted zone', 'role', 'instance profile']),
});

export const awsSteps = defineSteps('aws', {
  ...tagSteps(access, target),
  'check-untag': { input: z.object({ access, target }), when: 'destroy' },
});

export const awsReads = defineReads('aws', { tags: tagRead(access, target) });
