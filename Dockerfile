# A team's Court. See compose.yaml and docs/reference/install.md.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags='-s -w -buildid=' -o /out/bailiff ./cmd/bailiff
RUN mkdir -m 700 /out/data && mkdir -m 1777 /out/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bailiff /usr/bin/bailiff
COPY --from=build --chown=65532:65532 /out/data /data
COPY --from=build --chown=65532:65532 /out/tmp /tmp
USER 65532:65532
ENV HOME=/data BAILIFF_COURT_DATA=/data BAILIFF_COURT_LISTEN=:8470
VOLUME /data
EXPOSE 8470
ENTRYPOINT ["/usr/bin/bailiff"]
CMD ["court", "serve"]
