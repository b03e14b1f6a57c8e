import type { LanguageModel } from 'ai';
import { CitewireError } from '../contract/errors.js';

export interface LanguageModelOptions {
  /** Replaces the provider's address. With it, a bare model name means an OpenAI-compatible endpoint. */
  baseUrl?: string;
  /** By default the provider's usual environment variable; for any other endpoint, `CITEWIRE_MODEL_API_KEY`. */
  apiKey?: string;
}

const HOSTED = {
  openai: { key: 'OPENAI_API_KEY', load: async () => (await import('@ai-sdk/openai')).createOpenAI },
  anthropic: { key: 'ANTHROPIC_API_KEY', load: async () => (await import('@ai-sdk/anthropic')).createAnthropic },
  google: {
    key: 'GOOGLE_GENERATIVE_AI_API_KEY',
    load: async () => (await import('@ai-sdk/google')).createGoogleGenerativeAI,
  },
};

const PROVIDER = /^(ollama|openai|anthropic|google):(.*)$/;
const ENDPOINT = /^(https?:\/\/[^#]+)(?:#(.*))?$/;

/** Whether a value names a language model, and not a local checkpoint. */
export function namesLanguageModel(spec: string): boolean {
  return PROVIDER.test(spec) || ENDPOINT.test(spec);
}

async function compatible(baseURL: string, model: string, apiKey = process.env.CITEWIRE_MODEL_API_KEY) {
  if (!/^https?:\/\//.test(baseURL) || !URL.canParse(baseURL)) {
    throw new CitewireError('invalid_option', 'The address of a model must be an http or https URL.');
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ name: 'endpoint', baseURL, apiKey, supportsStructuredOutputs: true })(model);
}

/** `OLLAMA_HOST` may leave out the scheme and the port. */
function ollamaUrl(host = process.env.OLLAMA_HOST || '127.0.0.1'): string {
  const origin = host.includes('://') ? host : `http://${host}${/:\d+\/?$/.test(host) ? '' : ':11434'}`;
  return `${origin.replace(/\/+$/, '')}/v1`;
}

/**
 * Turns `ollama:NAME`, `openai:NAME`, `anthropic:NAME`, `google:NAME` or `URL#NAME`, for any OpenAI-compatible
 * endpoint, into a model of the AI SDK. No request is sent.
 */
export async function resolveLanguageModel(spec: string, options: LanguageModelOptions = {}): Promise<LanguageModel> {
  const { baseUrl, apiKey } = options;
  const [, url, named] = ENDPOINT.exec(spec) ?? [];
  // A server with one model, such as llama.cpp, ignores the name.
  if (url) return compatible(url, named || 'default', apiKey);
  const [, provider, model] = PROVIDER.exec(spec) ?? [];
  if (!provider && baseUrl && spec) return compatible(baseUrl, spec, apiKey);
  if (!provider || !model) {
    const forms = 'ollama:NAME, openai:NAME, anthropic:NAME, google:NAME or http://HOST/v1#NAME';
    throw new CitewireError('invalid_option', `"${spec}" names no model. Write ${forms}.`);
  }
  if (provider === 'ollama') return compatible(baseUrl ?? ollamaUrl(), model, apiKey);
  // Other servers speak OpenAI's chat API, seldom its newer one, and must not be sent the user's OpenAI key unasked.
  if (provider === 'openai' && baseUrl) return compatible(baseUrl, model, apiKey);
  const { key, load } = HOSTED[provider as keyof typeof HOSTED];
  if (!apiKey && !process.env[key]) throw new CitewireError('model_unavailable', `${spec} needs a key: set ${key}.`);
  const modelOf: (name: string) => LanguageModel = (await load())({ apiKey, baseURL: baseUrl });
  return modelOf(model);
}
