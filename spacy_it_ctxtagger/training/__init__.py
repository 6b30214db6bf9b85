"""Corpus conversion, augmentation and distillation."""
