"""Calls from softphones and trunks: SIP signalling with G.711 over RTP."""
