import type { AgentCard } from '@a2a-js/sdk';
import { html, type Markup } from '../../report/markup.js';
import type { Reader } from '../reader.js';
import { heading, to } from './parts.js';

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
  const hosted = (await reader.agents()).map((agent) => {
    const links = html`<a href="${to('ask', { agent })}">Send a message</a><a href="${to('tasks', { agent })}">Tasks</a><a href="../agents/${agent}/.well-known/agent-card.json">Agent Card</a>`;
    return cardView(reader.host.agents.get(agent)?.card as AgentCard, links);
  });
  return html`${heading('Agents', 'Those that this host runs, and those that have registered with it.')}<h2>Hosted here</h2><ul class="cards-grid">${hosted}</ul>`;
}
