@@
#
#   pip install "pika<2"
#   AMQP_URL=amqp://user:password@host/vhost python topology.py
import os
import sys

import pika

URL = os.environ.get("AMQP_URL", @@)


def declare(channel):
@@


def publish(channel):
@@


def consume(channel):
@@


def listen(channel, queue, prefetch):
    def on_message(channel, method, properties, body):
        print(queue, method.routing_key, body.decode(errors="replace"), sep="\t")
        channel.basic_ack(method.delivery_tag)

    channel.basic_qos(prefetch_count=prefetch)
    channel.basic_consume(queue, on_message)


def on_return(channel, method, properties, body):
    print("returned:", method.routing_key, file=sys.stderr)


sys.stdout.reconfigure(encoding="utf-8")
sys.stderr.reconfigure(encoding="utf-8")
with pika.BlockingConnection(pika.URLParameters(URL)) as connection:
    channel = connection.channel()
    channel.add_on_return_callback(on_return)
    declare(channel)
    consume(channel)
    publish(channel)
    connection.sleep(2)
