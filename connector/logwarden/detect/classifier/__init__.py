"""The LightGBM classifier: evidence of attack in the values that an attacker controls."""
