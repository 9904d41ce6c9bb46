"""Agent manifests, scenarios, match reports and profile coverage."""
