# Build from the top of a clone: docker build -t uno -f docs/deploy/Dockerfile .
# Any Debian from 12 on will do as the base. docs/containers.md says how to run the image.
ARG BASE=docker.io/library/debian:trixie-slim

FROM $BASE AS system
# The user comes first, and with a fixed number, so that every later image can read a volume that this one wrote.
# The capability lets that user's Caddy take ports 80 and 443.
RUN useradd --system --uid 999 --home-dir /data uno \
    && install -d -o uno -m 700 /data \
    && install -d -o uno /address \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        ca-certificates caddy libcap2-bin python3 \
    && setcap cap_net_bind_service=+ep /usr/bin/caddy \
    && apt-get clean \
    && rm -r /var/lib/apt/lists/*

FROM system AS build
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends python3-venv
COPY . /source
RUN python3 -m venv /opt/uno \
    && /opt/uno/bin/pip install --no-cache-dir --constraint /source/requirements.lock /source \
    && /opt/uno/bin/pip uninstall --yes pip \
    && install -D -m 644 -t /opt/uno/deploy /source/docs/deploy/*Caddyfile /source/docs/deploy/with_caddy.py \
    && chmod -R a+rX /opt/uno

FROM system
COPY --from=build /opt/uno /opt/uno
ENV PATH=/opt/uno/bin:/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8 PYTHONUNBUFFERED=1 UNO_DATA_DIR=/data
USER uno
WORKDIR /data
VOLUME /data
EXPOSE 80 443
HEALTHCHECK --start-period=2m --timeout=10s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); r = c.getresponse(); print(r.read().decode()); exit(r.status != 200)"]
CMD ["python", "/opt/uno/deploy/with_caddy.py"]
