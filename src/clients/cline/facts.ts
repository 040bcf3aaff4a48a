import { clineCliFacts } from '../cline-cli/facts.js';
import type { ClientFacts } from '../model/facts.js';

/** The manual says that these are read. The library that reads the rules does not look for them. */
export const OTHERS_NAMES = ['.cursorrules', '.windsurfrules'] as const;

export const clineFacts: ClientFacts = {
  ...clineCliFacts,
  id: 'cline',
  title: 'Cline extension',
  versions: [],
  names: ['AGENTS.md', ...OTHERS_NAMES],
  grounds: [
    {
      source: 'The source, cline/cline at 21cb8d2',
      date: '2026-08-22',
      rules: [
        'The extension reads rules and skills with the library of the CLI, from the root of the workspace.',
        'AGENTS.md is sent beside `.clinerules` and `.cline/rules`. A nested one is not read.',
        'The keys `disabled` and `enabled` can switch a rule off, and so can frontmatter that does not parse.',
        'Nothing evaluates `paths`, so a rule that has it is always sent. The manual says otherwise.',
      ],
    },
    {
      source: 'https://docs.cline.bot/customization/cline-rules',
      date: '2026-08-22',
      rules: ['The manual has `.cursorrules` and `.windsurfrules` read, and the source does not. Both are `unknown`.'],
    },
  ],
};
