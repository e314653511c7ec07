/** A value of an AMQP header. */
export type HeaderValue = string | number | boolean | null | HeaderValue[] | { [name: string]: HeaderValue };

export interface Message {
  /** The default exchange, `""`, if left out. */
  exchange?: string;
  routing_key?: string;
  headers?: Record<string, HeaderValue>;
  /** Anything but a string is sent as JSON. */
  body?: HeaderValue;
  mandatory?: boolean;
  persistent?: boolean;
  priority?: number;
  /** In milliseconds. */
  expiration?: number | string;
}

export interface Reach {
  /** Sorted. */
  queues: string[];
  /** The exchanges from which its route is unknown, such as a plugin's. */
  unknown_beyond?: string[];
}

export interface Verdict {
  source: string;
  destination: string;
  destination_type: "queue" | "exchange";
  routing_key: string;
  arguments: Record<string, HeaderValue>;
  matched: boolean;
  reason: string;
}

/** Something on the way that is refused, left out or not simulated. */
export interface Caveat {
  code: "refused" | "undeclared" | "not-in-export" | "left-out" | "not-simulated";
  message: string;
}

/** Where a message can go from a queue that it has reached. */
export interface LaterStep extends Reach {
  from: string;
  cause: "expired" | "rejected" | "maxlen" | "delivery_limit";
  /** This step's own wait. */
  after_ms?: number;
  exchange: string;
  /** The key that it leaves with. */
  routing_key: string;
  /** The queues where the broker drops it, unless it was rejected since it was last there. */
  cycle?: string[];
  /** The queues that got a copy on the way, and get another because of this step. */
  another_copy?: string[];
}

export interface Tally {
  caveats?: Caveat[];
  keys: number;
  deliveries: number;
  unrouted: number;
  /** How many keys have a route that is unknown in part. */
  unknown?: number;
  /** Only those that get a message. */
  queues: Record<string, number>;
}

/** Both methods throw what the broker would refuse, such as a missing exchange. */
export interface Topology {
  route(message?: Message): Reach & {
    bindings: Verdict[];
    caveats?: Caveat[];
    then: LaterStep[];
    then_caveats?: Caveat[];
    /** There are more later steps than were followed. */
    then_cut_short?: true;
  };
  /** `text` has one key a line. */
  routeKeys(exchange: string, text: string): Tally;
}

export interface MessageDetail {
  id: number;
  exchange: string;
  routing_key: string;
  headers: Record<string, HeaderValue>;
  body: string;
}

export interface HopLabEvents {
  /** A message enters its first exchange. */
  "hoplab-publish": CustomEvent<MessageDetail & Reach>;
  /** A copy lands in a queue. */
  "hoplab-deliver": CustomEvent<MessageDetail & { queue: string }>;
  /** A queue hands a copy to a consumer. */
  "hoplab-consume": CustomEvent<MessageDetail & { queue: string; consumer: string }>;
}
