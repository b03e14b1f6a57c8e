import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ask, builtInAgents } from '../../src/agents/index.js';
import { agentRegistry, fetchCard } from '../../src/host/index.js';
import { folderWith, sharedModels } from '../agents/folders.js';
import { hostWith, keyFor, rest } from '../auth/helpers.js';

process.env.CITEWIRE_HOME = folderWith();
const models = sharedModels();
const FACT = 'Ore output rose 14% in the third quarter.';

test('the research agent finds a secured writer in each of the three ways', async () => {
  const [docs, { key, entry, headers }] = [folderWith({ 'q3.txt': FACT }), keyFor('research')];
  const team = await builtInAgents({ docs, offline: true, models });
  onTestFinished(team.close);
  const host = await hostWith({ agents: team.agents, auth: { apiKeys: [entry] }, features: [agentRegistry()] });
  const [address, file] = [host.agentUrl('writer'), join(folderWith(), 'writer.json')];
  writeFileSync(file, JSON.stringify(await fetchCard(address)));

  for (const writer of [address, file, `${host.url}/registry/agents?skill=write-cited-answer`]) {
    const { report } = await ask('How much did ore output rise?', {
      docs,
      models,
      writer,
      writerOptions: { apiKey: key },
    });
    expect(report.claims, writer).toMatchObject([{ claim: FACT, verdict: 'verified' }]);
  }
  expect((await rest(`${address}tasks`, headers)).body.totalSize).toBe(3);
});
