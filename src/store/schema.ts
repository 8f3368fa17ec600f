/** Times are ISO 8601 strings in UTC. */
export interface Schema {
  organisations: {
    id: string;
    name: string;
    billing: 'prepaid' | 'metered';
    created_at: string;
  };
  api_keys: {
    id: string;
    organisation_id: string;
    name: string;
    /** The SHA-256 of the key, in hex. */
    hash: string;
    /** The key's last characters, by which a person can tell it from others. */
    hint: string;
    /** Separated by spaces. */
    scopes: string;
    created_at: string;
  };
  /** Things that happen once in the life of an installation. */
  milestones: {
    name: string;
    reached_at: string;
  };
}
