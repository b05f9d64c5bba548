# Elasticsearch 9 on loopback. docs/engines.md says how to connect to it.
#   CLUSTER_LABEL_PASSWORD=... docker compose up --wait
services:
  elasticsearch:
    image: elasticsearch:9.4.3
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false" # the port is published on loopback only
      ELASTIC_PASSWORD: ${CLUSTER_LABEL_PASSWORD:?set CLUSTER_LABEL_PASSWORD to a password of 6 or more characters}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - elasticsearch-data:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD-SHELL
        - curl -fsS -u "elastic:$$ELASTIC_PASSWORD" "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=3s"
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 90s
    restart: unless-stopped

  # The web page and the API, at http://127.0.0.1:8080. Callers log in as users of Elasticsearch.
  cluster-label:
    build: .
    command: [serve, --host, 0.0.0.0, --allow-host, cluster-label]
    environment:
      CLUSTER_LABEL_URL: http://elasticsearch:9200
      # Indices that need no login, and a key that may read them. The service never gets the superuser's password.
      CLUSTER_LABEL_PUBLIC: ${CLUSTER_LABEL_PUBLIC:-}
      CLUSTER_LABEL_API_KEY: ${CLUSTER_LABEL_PUBLIC_API_KEY:-}
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      elasticsearch:
        condition: service_healthy
    init: true
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]
    restart: unless-stopped

volumes:
  elasticsearch-data:
