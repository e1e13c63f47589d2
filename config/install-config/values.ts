import { z } from 'zod';

/** Text that may be left out. The installer reads "" as left out too. */
export function optionalText(pattern: RegExp, remedy: string): z.ZodOptional<z.ZodString> {
  return z
    .string()
    .regex(new RegExp(`^$|${pattern.source}`, pattern.flags), remedy)
    .optional();
}

/** One of some words, or none. The installer reads "" as left out, and other tools write it. */
export function optionalChoice<const Word extends string>(
  words: readonly Word[],
): z.ZodOptional<z.ZodType<Word | undefined>> {
  return z
    .enum([...words, ''])
    .transform((word) => (word as Word | '') || undefined)
    .optional();
}

/** One of some words. Left out or "", it is `fallback`. */
export function choice<const Word extends string>(
  words: readonly Word[],
  fallback: NoInfer<Word>,
  params?: z.core.$ZodEnumParams | string,
): z.ZodPrefault<z.ZodType<Word>> {
  const written: readonly string[] = [...words, ''];
  return z
    .enum(written, params)
    .transform((word) => (word as Word | '') || fallback)
    .prefault(fallback);
}

/** A setting of the installer that cannot be honoured here. */
export function refused(remedy: string): z.ZodOptional<z.ZodNever> {
  return z.never({ error: remedy }).optional();
}

/** Without a path or a password, since it ends up in the output. */
export const HTTPS_HOST = /^https:\/\/[A-Za-z0-9.-]+(:\d+)?\/?$/;
