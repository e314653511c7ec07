apiVersion: rabbitmq.com/v1beta1
kind: Exchange
metadata:
  name: orders
spec:
  name: orders
  type: topic
  durable: true
  rabbitmqClusterReference:
    name: rabbit
---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: audit
spec:
  name: audit
  type: quorum
  durable: true
  arguments:
    x-message-ttl: 8.64e+07
  rabbitmqClusterReference:
    name: rabbit
---
apiVersion: rabbitmq.com/v1beta1
kind: Binding
metadata:
  name: audit
spec:
  source: orders
  destination: audit
  destinationType: queue
  routingKey: "order.#"
  rabbitmqClusterReference:
    name: rabbit
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
