// The small monorepo that `npm start` explains, and on which the guides are run.
export const EXAMPLE = {
  'AGENTS.md': `# Shop\n\n## Conventions\n\n${'- Keep each change small, and explain why it is needed.\n'.repeat(548)}`,
  'CLAUDE.md': '@AGENTS.md\n',
  'web/AGENTS.md': [
    `# Web\n\n## Components\n\n${'- Give every control a label that can be read aloud.\n'.repeat(60)}`,
    `## Testing\n\n${'- Run the browser tests before every push.\n'.repeat(40)}- Never mock the database.\n`,
    `## Releases\n\n${'- Never publish from a laptop.\n'.repeat(20)}`,
  ].join('\n'),
  'web/checkout/CLAUDE.md': 'Amounts in `web/checkout/cart.ts` are whole cents.\n',
  'web/checkout/cart.ts': 'export {};\n',
};
