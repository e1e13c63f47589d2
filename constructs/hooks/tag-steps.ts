import { z } from 'zod';
import type { TagTarget } from '../../config/shared-tags/target';
import type { StepSpec } from '../core/step-descriptor';

type Spec<Shape extends z.ZodRawShape> = StepSpec<z.ZodObject<Shape>>;

interface TagSteps<Access extends z.ZodType, Target extends z.ZodType> {
  'check-tags': Spec<{ access: Access; targets: z.ZodArray<Target> }>;
  tag: Spec<{ access: Access; target: Target }>;
  untag: Spec<{ access: Access; target: Target }>;
}

/** What the tag targets of every cloud have, beside their `type`. */
export const targetShape = { name: z.string(), tags: z.record(z.string(), z.string()) };

/** The steps that a cloud needs for `SharedTags`. */
export function tagSteps<Access extends z.ZodType, Target extends z.ZodType<TagTarget>>(
  access: Access,
  target: Target,
): TagSteps<Access, Target> {
  return {
    'check-tags': { input: z.object({ access, targets: z.array(target) }) },
    tag: { input: z.object({ access, target }) },
    untag: {
      input: z.object({ access, target }),
      when: 'destroy',
      destroys: () => "the cluster's tags on a shared resource",
    },
  };
}
