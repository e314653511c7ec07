# Source: billing/templates/definitions.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: billing
data:
  settings.json: '{"queues": ["not", "these"]}'
  definitions.json: |
    {
      "vhosts": [{"name": "/"}],
      "queues": [
        {"name": "billing", "vhost": "/", "durable": true, "auto_delete": false}
      ],
      "bindings": [
        {"source": "orders", "vhost": "/", "destination": "billing",
         "destination_type": "queue", "routing_key": "order.*.success"},
        {"source": "orders", "vhost": "/", "destination": "biling",
         "destination_type": "queue", "routing_key": "order.*.refunded"}
      ]
    }
