import { CITATION_EXTENSION } from '../a2a/parts.js';
import { version } from './version.js';

const MODES = ['text/plain', 'application/json'];

function cardOf(name: string, skill: { id: string; name: string; description: string; examples?: string[] }) {
  return {
    name,
    description: skill.description,
    version,
    capabilities: {
      streaming: true,
      extensions: [CITATION_EXTENSION],
    },
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
    skills: [{ ...skill, tags: ['citations'] }],
  };
}

export const RESEARCH_CARD = cardOf('citewire research', {
  id: 'answer-from-sources',
  name: 'Answer from sources',
  description: "Answers a question from its operator's documents and tools, with a verified citation for each claim.",
  examples: ['How long does the crossing take?'],
});

export const WRITER_CARD = cardOf('citewire writer', {
  id: 'write-cited-answer',
  name: 'Write a cited answer',
  description: 'Verifies the citation envelopes that it is sent, and writes them up with every failed claim marked.',
});

export const VERIFIER_CARD = cardOf('citewire verifier', {
  id: 'verify-citations',
  name: 'Verify citations',
  description:
    'Checks envelopes, cited Markdown, claim lists and provider responses, and returns a verdict for each claim.',
});
