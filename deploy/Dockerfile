# Build from the repository's root: docker build -f deploy/Dockerfile -t logwarden .
FROM python:3.15-slim AS build
COPY . /source
RUN python -m venv /opt/logwarden \
    && /opt/logwarden/bin/pip install --no-cache-dir --constraint /source/requirements.lock /source

FROM python:3.15-slim
# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 -m 700 /var/lib/logwarden
COPY --from=build /opt/logwarden /opt/logwarden
ENV PATH=/opt/logwarden/bin:$PATH LOGWARDEN_STATE_DIR=/var/lib/logwarden XDG_DATA_HOME=/var/lib
USER 10001:10001
VOLUME /var/lib/logwarden
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:9478/healthz', timeout=5)"]
ENTRYPOINT ["logwarden"]
CMD ["run"]
