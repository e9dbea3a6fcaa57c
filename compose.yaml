# A gateway, two workers and Temporal's development server, on one machine.
#
#   HOLDLESS_API_KEY=... HOLDLESS_OPERATOR_KEY=... docker compose up --build
#
# It serves the bundled bank. For your own service, see docs/guides/deploying.md.
name: holdless

x-holdless: &holdless
  build:
    context: .
    args:
      EXTRAS: ${EXTRAS:-local,temporal}
  init: true
  restart: unless-stopped
  env_file:
    - {path: .env, required: false}
  environment:
    HOLDLESS_API_KEY: ${HOLDLESS_API_KEY:?choose a key for callers}
    HOLDLESS_OPERATOR_KEY: ${HOLDLESS_OPERATOR_KEY:?choose a key for the operator}
    RUN_ENGINE: temporal
    TEMPORAL_ADDRESS: temporal:7233
    WEBRTC_ADDRESS: ${WEBRTC_ADDRESS:-127.0.0.1}
    WEBRTC_PORTS: ${WEBRTC_PORTS:-20000-20099}
  volumes:
    - ${SERVICES:-./configs}:/services:ro
    - models:/models
    - data:/data
  depends_on:
    temporal:
      condition: service_healthy

services:
  gateway:
    <<: *holdless
    command: [serve, "/services/${SERVICE:-bank}", --host, 0.0.0.0, --drain, 10m]
    ports:
      - 127.0.0.1:8080:8080
      # A call takes one port, whose number must be the same on both sides.
      - ${WEBRTC_BIND:-127.0.0.1}:${WEBRTC_PORTS:-20000-20099}:${WEBRTC_PORTS:-20000-20099}/udp
    stop_grace_period: 14m

  worker:
    <<: *holdless
    command: [worker, "/services/${SERVICE:-bank}"]
    deploy:
      replicas: 2
    healthcheck:
      disable: true
    stop_grace_period: 45s

  temporal:
    image: temporalio/temporal:1.7.0
    command: [server, start-dev, --ip, 0.0.0.0, --db-filename, /home/temporal/temporal.db]
    restart: unless-stopped
    volumes:
      - temporal:/home/temporal
    healthcheck:
      test: [CMD, temporal, operator, cluster, health]
      interval: 5s
      start_period: 30s

volumes:
  models:
  data:
  temporal:
