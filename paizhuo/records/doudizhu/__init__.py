"""Dou Dizhu in KSCB."""
