import { AgentCard } from '@a2a-js/sdk';
import { html, type Markup } from '../../report/markup.js';
import type { Database } from '../../store/index.js';
import { RegistryStore } from '../../store/registry.js';
import type { Reader } from '../reader.js';
import { heading, nothing, timeOf, to } from './parts.js';

const MOST_LISTED = 200;

const registries = new WeakMap<Database, RegistryStore>();

function cardView({ name, description, version, skills }: AgentCard, links: Markup): Markup {
  return html`
    <li class="panel">
      <h3 dir="auto">${name} <code>${version}</code></h3>
      <p dir="auto">${description}</p>
      <p>${skills.map((skill) => html`<span class="tag">${skill.name || skill.id}</span> `)}</p>
      <p class="links">${links}</p>
    </li>`;
}

export async function agentsView(reader: Reader): Promise<Markup> {
  const { database } = reader.host.store;
  const hosted = (await reader.agents()).map((agent) => {
    const links = html`<a href="${to('ask', { agent })}">Send a message</a><a href="${to('tasks', { agent })}">Tasks</a><a href="../agents/${agent}/.well-known/agent-card.json">Agent Card</a>`;
    return cardView(reader.host.agents.get(agent)?.card as AgentCard, links);
  });
  const registry = registries.get(database) ?? (await RegistryStore.open(database));
  registries.set(database, registry);
  const listed = await registry.search(reader.owner.tenant, [], MOST_LISTED);
  const registered = listed.map(({ card: json, caller, expiresAt }) => {
    const card = AgentCard.fromJSON(JSON.parse(json));
    const until = timeOf(new Date(expiresAt).toISOString());
    return cardView(
      card,
      html`<span class="url">${card.supportedInterfaces[0]?.url}</span><span class="url">Listed by ${caller} until ${until}</span>`,
    );
  });
  return html`
    ${heading('Agents', 'Those that this host runs, and those that have registered with it.')}
    <h2>Hosted here</h2><ul class="cards-grid">${hosted}</ul>
    <h2>Registered</h2>${listed.length > 0 ? html`<ul class="cards-grid">${registered}</ul>` : nothing('No other agent has registered.')}`;
}
