"""Compares Hoplab with a real RabbitMQ on random scripts. `./dev oracle` runs it."""
