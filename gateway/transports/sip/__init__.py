"""Calls with softphones and trunks: SIP signalling, and audio over RTP."""
