import type { HopLabEvents, Message, Reach, Topology } from "./types.js";

export type * from "./types.js";

/** Reads a document in either form, for routing with no element. Rejects with the cause. */
export function load(text: string, options?: { vhost?: string }): Promise<Topology>;

export class HopLab extends HTMLElement {
  /** Resolves when the diagram is drawn and usable. */
  readonly ready: Promise<void>;
  /** Opens a document in either form. Rejects with the cause, and then keeps the open one. */
  load(text: string): Promise<void>;
  /** Resolves once the message's dots have landed. */
  publish(message?: Message): Promise<Reach>;
  /** The ready messages of each queue, as shown. */
  counts(): Record<string, number>;
}

declare global {
  interface HTMLElementTagNameMap {
    "hop-lab": HopLab;
  }
  interface GlobalEventHandlersEventMap extends HopLabEvents {}
}
