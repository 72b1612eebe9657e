# From the repository's root:
#   docker build -f deploy/Dockerfile --build-arg VERSION="$(git describe --tags --always)" -t ripple .
FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The context has no .git, so the Go tool cannot derive a version.
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -tags nomsgpack -ldflags "-s -w -X ripple/internal/cli.version=${VERSION}" -o /ripple .

FROM alpine:3.22
# `ripple check`, `ingest` and `sync` run git, and tini reaps the processes that git leaves behind.
# Without safe.directory, git rejects a mounted checkout, which another user owns.
RUN apk add --no-cache ca-certificates git openssh-client tini \
    && git config --system safe.directory '*' \
    && adduser -D -u 65532 -h /data ripple
COPY --from=build /ripple /usr/local/bin/ripple
ARG VERSION
LABEL org.opencontainers.image.version="${VERSION}"
USER 65532:65532
WORKDIR /data
# The default SQLite store and the clones of `ripple sync` are in /data/.ripple.
VOLUME /data
ENV RIPPLE_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["/sbin/tini", "--", "ripple"]
CMD ["serve"]
