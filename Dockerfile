# docker build -t holdless .                                      hosted models
# docker build -t holdless --build-arg EXTRAS=local,temporal .    with the embedded ones

FROM python:3.12-slim-bookworm AS build
ARG EXTRAS=temporal
ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/holdless/bin:$PATH
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE CREDITS.md ./
COPY holdless holdless
COPY audio audio
COPY subagents subagents
COPY gateway gateway
COPY configs configs
RUN python -m venv /opt/holdless \
    && pip install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]" \
    && holdless init /services/bank

FROM python:3.12-slim-bookworm
# llama.cpp's wheel needs OpenMP. The other wheels need only libraries that the base has.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home holdless \
    && install --directory --owner holdless /models /data
COPY --from=build /opt/holdless /opt/holdless
COPY --from=build /services /services
ENV PATH=/opt/holdless/bin:$PATH \
    HF_HOME=/models/huggingface \
    XDG_CACHE_HOME=/models \
    XDG_DATA_HOME=/data \
    HOLDLESS_RECORDS=/data/calls
USER 10001
WORKDIR /home/holdless
VOLUME ["/models", "/data"]
EXPOSE 8080
# Liveness only: a gateway that is fetching models or draining must not be restarted.
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080, timeout=4); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["holdless"]
CMD ["serve", "/services", "--host", "0.0.0.0"]
