import { z } from 'zod';

/** Text that may be left out. The installer reads "" as left out too. */
export function optionalText(pattern: RegExp, remedy: string): z.ZodOptional<z.ZodString> {
  return z
    .string()
    .regex(new RegExp(`^$|${pattern.source}`, pattern.flags), remedy)
    .optional();
}

/** Without a path or a password, since it ends up in the output. */
export const HTTPS_HOST = /^https:\/\/[A-Za-z0-9.-]+(:\d+)?\/?$/;
