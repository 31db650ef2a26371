# From the top of a checkout:
#   docker build --file docs/deploy/Dockerfile --build-arg VERSION=1.1.0 --tag assent .
# From the top of an unpacked archive for Linux, add --build-arg SOURCE=archive.
ARG SOURCE=checkout

FROM golang:1.26 AS checkout
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=
RUN make build VERSION="$VERSION" && mv bin/assent /assent

FROM scratch AS archive
COPY assent /assent

FROM ${SOURCE} AS program

# This has the root certificates and no PostgreSQL, so the server needs ASSENT_DATABASE_URL.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=program /assent /usr/local/bin/assent
ENV ASSENT_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/assent"]
CMD ["serve"]
