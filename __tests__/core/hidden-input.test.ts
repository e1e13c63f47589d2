import { z } from 'zod';
import { protectFromDestroy } from '../../constructs/core/deletion-protection';
import { Step } from '../../constructs/core/step';
import { defineSteps } from '../../constructs/core/step-descriptor';
import { succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';
import { projectWithSteps } from './project-with-steps';

const input = z.object({ word: z.string() });
const steps = defineSteps('test', {
  say: { input, hidesInput: true },
  undo: { input, hidesInput: true, when: 'destroy' },
});

describeWithTools('steps that hide their input', () => {
  test.each(['terraform', 'tofu'])(
    'still get the current one and are heard, in %s',
    async (binary) => {
      const file = { word: 'first-word', isProtected: true };
      const project = projectWithSteps(
        '{ async run({ word }) { console.log(`said ${word.toUpperCase()}`); } }',
        (stack) => {
          const { word, isProtected } = file;
          new Step(stack, 'say', { step: steps.say, input: { word }, triggers: word.length });
          protectFromDestroy(
            new Step(stack, 'undo', { step: steps.undo, input: { word } }),
            isProtected,
          );
        },
      );
      project.env.TERRAFORM_BINARY_NAME = binary;
      const { output } = await succeeds(project.apply('one'));
      expect(output).toContain('said FIRST-WORD');
      expect(output).not.toContain('first-word');

      file.word = 'second-word';
      const again = await succeeds(project.apply('one'));
      expect(again.output).toContain('said SECOND-WORD');
      expect(/"say" \{.*?# terraform_data.undo/.exec(again.output)![0]).not.toContain('-word');
      expect(await project.destroy('one')).toMatchObject({
        code: 1,
        output: expect.stringMatching(/Error: .*set deletionProtection: false/),
      });
      file.isProtected = false;
      expect((await succeeds(project.destroy('one'))).output).toContain('said SECOND-WORD');
    },
  );
});
