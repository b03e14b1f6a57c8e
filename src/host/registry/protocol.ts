export const REGISTRY_PATH = '/registry/agents';
/** The scope that registering and withdrawing need. */
export const REGISTRY_SCOPE = 'registry:write';

/** An agent is found if it has every skill id, skill tag and extension URI that is given. */
export interface RegistryQuery {
  skill?: string | readonly string[] | undefined;
  tag?: string | readonly string[] | undefined;
  extension?: string | readonly string[] | undefined;
}

export interface Listing {
  id: string;
  /** As it was registered, signatures included. */
  card: object;
  /** The caller who registered it. This and the expiry are absent for the host's own agents. */
  registeredBy?: string;
  expiresAt?: string;
}
