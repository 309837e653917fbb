# Make the static build (docs/install.md), and then:
#   docker build -t REGISTRY/gcsift -f deploy/Dockerfile build/static
FROM scratch
COPY gcsift /gcsift
ENTRYPOINT ["/gcsift"]
