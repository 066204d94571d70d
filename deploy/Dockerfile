# From the repository's root:  docker build -f deploy/Dockerfile -t hallucibot-guard .
FROM python:3.12-slim AS build
ARG EXTRAS=postgres,redis,otel
COPY . /source
RUN python -m venv /opt/hallucibot \
    && /opt/hallucibot/bin/pip install --no-cache-dir "/source[${EXTRAS}]"

FROM python:3.12-slim
COPY --from=build /opt/hallucibot /opt/hallucibot
RUN useradd --uid 10001 --home-dir /data --create-home hallucibot
ENV PATH=/opt/hallucibot/bin:$PATH
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/readyz')"]
ENTRYPOINT ["hallucibot"]
CMD ["serve", "--host", "0.0.0.0", "--config", "/config/hallucibot.yaml"]
