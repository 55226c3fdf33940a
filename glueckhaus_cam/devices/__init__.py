"""Lights, buttons and speaker: one small interface each, real and fake. Devices know no rules."""
