import { z } from 'zod';
import { defineSteps, leftOut } from '../core/step-descriptor';
import { tagSteps, targetShape } from '../hooks/tag-steps';

const access = z.object({
  region: z.string(),
  hostedZoneRole: leftOut(z.string()),
  endpoints: leftOut(z.record(z.string(), z.string())),
});

const target = z.object({
  ...targetShape,
  type: z.enum(['subnet', 'hosted zone', 'role', 'instance profile']),
});

export const awsSteps = defineSteps('aws', { ...tagSteps(access, target) });
