/**
 * Times are ISO 8601 strings in UTC, and days and months are their prefixes. Audio is in ticks and money in micros:
 * see billing/units.ts. Lists and limits are JSON.
 */
export interface Schema {
  organisations: {
    id: string;
    name: string;
    billing: 'prepaid' | 'metered';
    allowlist: string;
    /** The limits of each of its keys, where the key sets none. */
    limits: string;
    /** Null follows the settings. */
    history_days: number | null;
    history_max_bytes: number | null;
    /** The most that its admins may choose. Null follows the settings. */
    history_granted_bytes: number | null;
    history_used_bytes: number;
    created_at: string;
  };
  api_keys: {
    id: string;
    organisation_id: string;
    /** The person whose key it is, also once they have been removed. */
    user_id: string | null;
    name: string;
    /** The SHA-256 of the key, in hex. */
    hash: string;
    /** The key's last characters, by which a person can tell it from others. */
    hint: string;
    scopes: string;
    allowlist: string;
    limits: string;
    created_at: string;
    expires_at: string | null;
    revoked_at: string | null;
    last_used_at: string | null;
  };
  /** People who sign in. Where another table has a `key_id`, that may be the id of one of these. */
  users: {
    id: string;
    organisation_id: string;
    /** In lower case. */
    email: string;
    name: string;
    role: 'member' | 'admin' | 'operator';
    limits: string;
    password_hash: string;
    created_at: string;
    last_signed_in_at: string | null;
  };
  sessions: { hash: string; user_id: string; expires_at: string };
  /** Where a person has signed in before. */
  known_browsers: { hash: string; user_id: string; expires_at: string };
  /** Set-up, invite and reset links that have not been used. */
  links: {
    id: string;
    hash: string;
    kind: 'setup' | 'invite' | 'reset';
    organisation_id: string;
    /** Who sent the invite, or whose password is reset. */
    user_id: string | null;
    email: string | null;
    role: Schema['users']['role'];
    limits: string;
    created_at: string;
    expires_at: string;
  };
  /** The counts that throttle signing in. */
  attempts: { name: string; count: number; expires_at: string };
  /** What an organisation has left: the sum of its ledger, kept so that no request has to add that up. */
  accounts: {
    organisation_id: string;
    balance: number;
    /** The part of a micro that has been used and not yet charged, in micros per TICKS_PER_MINUTE. */
    remainder: number;
    tts_allowance: number;
    stt_allowance: number;
    /** The number of its latest ledger entry. */
    entries: number;
  };
  /** Rows are added, and never changed or removed: triggers refuse that. */
  ledger: {
    organisation_id: string;
    number: number;
    kind: 'charge' | 'top_up';
    /** A charge's request id, or the operator's name for a top-up. */
    reference: string;
    key_id: string | null;
    model: string | null;
    ticks: number;
    /** The part of `ticks` that the one-time allowance covered. */
    allowance_ticks: number;
    /** For a minute, when the request was admitted. */
    price: number;
    /** The change of the balance. */
    amount: number;
    balance: number;
    created_at: string;
  };
  /** The expected use of requests in progress. */
  reservations: {
    request_id: string;
    organisation_id: string;
    model: string;
    task: 'tts' | 'stt';
    price: number;
    ticks: number;
    expires_at: string;
  };
  /** The sums of the charges. */
  daily_usage: {
    organisation_id: string;
    day: string;
    key_id: string;
    model: string;
    requests: number;
    ticks: number;
    cost: number;
  };
  monthly_free_usage: {
    organisation_id: string;
    month: string;
    model: string;
    ticks: number;
  };
  /** Requests that count against daily limits, refused ones included. */
  daily_requests: {
    day: string;
    key_id: string;
    /** Empty for the count over all models. */
    model: string;
    requests: number;
  };
  history: {
    /** Ids sort by time. */
    id: string;
    organisation_id: string;
    key_id: string;
    request_id: string;
    model: string;
    voice: string;
    text: string;
    /** What a search looks through: see history/search.ts. */
    folded_text: string;
    format: string;
    ticks: number;
    bytes: number;
    created_at: string;
  };
  /** Cloned voices. Those that are enrolling are the queue of that work. */
  voices: {
    id: string;
    organisation_id: string;
    name: string;
    language: string;
    state: 'enrolling' | 'ready' | 'failed';
    failure: 'no_speech' | 'too_short' | 'several_speakers' | 'internal_error' | null;
    /** The length of the recording. */
    ticks: number;
    attempts: number;
    /** Until when a process has the enrolment to itself. Empty if none has. */
    leased_until: string;
    created_at: string;
    warning: string | null;
    consent: string;
    /** The voice as the engine takes it, once it is ready. */
    blend: string | null;
  };
  audit_log: {
    /** The revision that the change made. */
    number: number;
    /** Null for a change to the whole service. */
    organisation_id: string | null;
    actor: string;
    actor_name: string | null;
    action: string;
    subject: string;
    details: string;
    created_at: string;
  };
  /** One row. */
  service: {
    /** Rises with every change by management, which tells each process to forget what it has cached. */
    revision: number;
    /** What callers are told while maintenance is on. */
    maintenance: string | null;
  };
  /** In a cluster, each key's limits as they stand: see admission/shared-keeper.ts. */
  key_counts: {
    key_id: string;
    counts: string | null;
    changed_at: string;
  };
  /** Files that have no row: see files.ts. */
  loose_files: {
    name: string;
    kept_until: string;
  };
  /** One row. The id names the installation's folder in the object store, and a restored copy has a new one. */
  installation: {
    id: string;
  };
  /** Things that happen once in the life of an installation. */
  milestones: {
    name: string;
    reached_at: string;
  };
}
