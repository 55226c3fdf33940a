"""Boards, rules and cards as vector PDF."""
