"""Adapters for pretrained models."""
