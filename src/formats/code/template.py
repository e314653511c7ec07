@@
#
#   pip install "pika>=1.5.1,<2"
#   AMQP_URL=amqp://user:password@host/vhost python topology.py [--demo]
import argparse
import os
import re
import sys
import uuid

import pika

URL = os.environ.get("AMQP_URL", @@)


def declare(channel):
@@


def declare_copy(channel):
@@


def publish(channel):
@@


def demo(connection, channel):
    channel.add_on_return_callback(on_return)
    declare_copy(channel)
    publish(channel)
    connection.sleep(2)
    # The queues are exclusive, and go with the connection.
    for name in COPIES.values():
        channel.exchange_delete(name)


COPIES = {}


def copy(name):
    """The name of the temporary copy of an exchange or a queue."""
    return COPIES.setdefault(name, f"hoplab-demo-{uuid.uuid4()}")


def copy_exchange(channel, name, kind, alternate, arguments=()):
    # Every copy has an alternate, if only itself, so that no policy can give it a real one.
    arguments = {**dict(arguments), "alternate-exchange": copy(alternate)}
    channel.exchange_declare(copy(name), kind, auto_delete=True, arguments=arguments)


def listen(channel, queue):
    def on_message(channel, method, properties, body):
        fields = queue, method.routing_key, body.decode(errors="replace")
        print(*map(printable, fields), sep="\t")

    # Likewise, no policy can send its dead letters to a real exchange.
    arguments = {"x-queue-type": "classic", "x-dead-letter-exchange": "hoplab-demo-nowhere"}
    channel.queue_declare(copy(queue), exclusive=True, arguments=arguments)
    channel.basic_consume(copy(queue), on_message, auto_ack=True)


def on_return(channel, method, properties, body):
    print("returned:", printable(method.routing_key), file=sys.stderr)


def printable(text):
    return re.sub("[\x00-\x1f\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text)


def main():
    parser = argparse.ArgumentParser(description="Declares a topology.")
    parser.add_argument("--demo", action="store_true", help="also try a temporary copy of it")
    options = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")
    sys.stderr.reconfigure(encoding="utf-8")
    with pika.BlockingConnection(pika.URLParameters(URL)) as connection:
        channel = connection.channel()
        declare(channel)
        if options.demo:
            demo(connection, channel)


if __name__ == "__main__":
    main()
