# The HTTP service. It needs a cluster: docker run -e CLUSTER_LABEL_URL=... -p 127.0.0.1:8080:8080 IMAGE
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/cluster-label && /opt/cluster-label/bin/pip install --no-cache-dir /source

FROM python:3.13-slim
COPY --from=build /opt/cluster-label /opt/cluster-label
ENV PATH=/opt/cluster-label/bin:$PATH
RUN useradd --uid 10001 --create-home cluster-label
USER 10001
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/health', timeout=5)"]
ENTRYPOINT ["cluster-label"]
CMD ["serve", "--host", "0.0.0.0"]
