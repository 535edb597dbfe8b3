# From the repository's root: docker build -f docker/Dockerfile -t sie .
FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
# Building the wheel builds the web client too, with a Node that it downloads.
RUN python -m venv /opt/sie && /opt/sie/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --create-home sie \
    && install -d -o sie -g sie -m 700 /var/lib/sie /var/cache/sie
COPY --from=build /opt/sie /opt/sie
# The banner holds sign-in links, which do not belong in a container's log.
ENV PATH=/opt/sie/bin:$PATH \
    SIE_DATA_DIR=/var/lib/sie \
    XDG_CACHE_HOME=/var/cache/sie \
    SIE_BANNER=false
USER 10001:10001
# It holds the key that signs the audit log.
VOLUME /var/lib/sie
EXPOSE 8000
HEALTHCHECK --start-period=5m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
CMD ["sie", "serve", "--host", "0.0.0.0"]
