"""Lights, buttons and speaker: one small interface each. Devices know no rules."""
