"""Finds the course and reads its sessions and settings."""
