"""The same desk on Holdless, livekit-agents and Pipecat, under the standard workload."""
