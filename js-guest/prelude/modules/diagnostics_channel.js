// The module `diagnostics_channel`. Of Node's own channels, only the console's are published to.

import { diagnostics } from "../internal/console.js";
import { Channel, channel, channels } from "../internal/diagnostics/channel.js";
import { TracingChannel } from "../internal/diagnostics/tracing.js";

diagnostics.publish = (method, values) => channels.get(`console.${method}`)?.publish(values);

export default {
  Channel,
  channel,
  /** @param {string | symbol} name */
  hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
  /** @type {(name: string | symbol, subscriber: Function) => void} */
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  /** @type {(name: string | symbol, subscriber: Function) => boolean} */
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
  /** @param {string | Record<string, Channel>} nameOrChannels */
  tracingChannel: (nameOrChannels) => new TracingChannel(nameOrChannels),
};
