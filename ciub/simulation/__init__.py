"""Matches that bots play without a server."""
