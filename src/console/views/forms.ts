import { VERIFIER_CARD } from '../../agents/cards.js';
import { html, type Markup } from '../../report/markup.js';
import type { Reader } from '../reader.js';
import { heading, nothing } from './parts.js';

export const isVerifier = ({ host }: Reader, agent: string): boolean =>
  host.agents.get(agent)?.card.name === VERIFIER_CARD.name;

/** Where the browser shows a task's progress as it streams. */
export const progressView = html`<div class="progress" hidden><ol role="log" aria-label="Progress"></ol><p class="said" dir="auto"></p></div>`;

/** Data that tells the browser where to send a form's text. */
export const sendsTo = ({ host }: Reader, agent: string): Markup =>
  html`data-agent="${agent}" data-streams="${String(host.agents.get(agent)?.card.capabilities?.streaming === true)}"`;

export async function askView(reader: Reader): Promise<Markup> {
  const agents = await reader.agents();
  const agent = agents.find((name) => name === reader.query.get('agent')) ?? (agents[0] as string);
  const card = reader.host.agents.get(agent)?.card;
  return html`
    <div class="narrow">
      ${heading('Ask a question', card?.description || `It goes to the agent ${agent}.`)}
      <form class="ask" ${sendsTo(reader, agent)}>
        <label class="spoken" for="text">Question</label>
        <input id="text" name="text" required autocomplete="off" dir="auto" placeholder="${card?.skills[0]?.examples[0] ?? 'Your question'}">
        <button class="primary">Ask</button>
      </form>
      ${progressView}
    </div>`;
}

export async function verifyView(reader: Reader): Promise<Markup> {
  const agent = (await reader.agents()).find((name) => isVerifier(reader, name));
  const form =
    agent &&
    html`
      <form class="paste" ${sendsTo(reader, agent)}>
        <label class="spoken" for="text">The answer to verify</label>
        <textarea id="text" name="text" required rows="12" dir="auto" placeholder="Ore output rose 14% in the third quarter [1].&#10;&#10;[1]: https://mill.example/q3"></textarea>
        <button class="primary">Verify</button>
      </form>
      ${progressView}`;
  return html`
    <div class="narrow">
      ${heading('Verify an answer', "Paste Markdown with citations, envelopes, a claim list or a model provider's response.")}
      ${form ?? nothing('This host has no verifier agent. Start it without --agent to get one.')}
    </div>`;
}
