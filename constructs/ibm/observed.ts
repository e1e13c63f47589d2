/**
 * Empty text that a plan cannot know while `differs` holds. At the end of a step's trigger, it
 * runs the step again whenever the cloud differs, and leaves the next plan empty.
 */
export const unknownIf = (differs: string): string =>
  `\${${differs} ? substr(timestamp(), 0, 0) : ""}`;
