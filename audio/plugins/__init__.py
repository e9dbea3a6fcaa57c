"""LiveKit's provider plugins."""

from audio.plugins.loading import is_installed

__all__ = ["is_installed"]
