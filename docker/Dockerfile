# From the top of the checkout: docker build -f docker/Dockerfile -t selvage .

# Debian or Ubuntu. Both stages use it, so that the daemon runs on the libraries it was built with.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
# The packages come before the sources, so that an edit does not install them again.
COPY .setup .setup
RUN apt-get update -qq && \
    apt-get install -y -qq --no-install-recommends make >/dev/null && \
    .setup/packages build web wasm
COPY . .
# The first make fails where the second would go on without the pages. npm is to trust what the
# base image trusts.
RUN NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt make web-packages && \
    make install DESTDIR=/staged PREFIX=/usr/local && \
    strip /staged/usr/local/bin/selvaged && \
    docker/runtime_packages.sh /staged/usr/local/bin/selvaged >/staged/packages

FROM ${BASE}
COPY --from=build /staged/packages /usr/local/share/selvage/packages
RUN apt-get update -qq && \
    DEBIAN_FRONTEND=noninteractive xargs -a /usr/local/share/selvage/packages \
        apt-get install -y -qq --no-install-recommends >/dev/null && \
    apt-get clean && rm -rf /var/lib/apt/lists/* && \
    groupadd --gid 10001 selvage && \
    useradd --uid 10001 --gid 10001 --no-log-init --home-dir /var/lib/selvage \
        --shell /usr/sbin/nologin selvage && \
    install -d -o selvage -g selvage -m 700 /var/lib/selvage
COPY --from=build /staged/usr/local/bin/selvaged /usr/local/bin/selvaged
COPY --from=build /staged/usr/local/share/selvage /usr/local/share/selvage
COPY --from=build /src/docker/healthcheck.sh /usr/local/bin/selvage-healthcheck
RUN chmod 755 /usr/local/bin/selvage-healthcheck
# The daemon loads these converters at run time, so a base image without them fails here.
RUN for encoding in UTF-16LE UTF-32LE WINDOWS-1252; do \
        iconv -f "$encoding" -t UTF-8 /dev/null || exit 1; \
    done

# A published port reaches a container only on its outer address. There the daemon refuses to start
# until whoever runs it gives --keys or --no-auth, so the image sets neither.
ENV SELVAGE_LISTEN=0.0.0.0:8080 \
    SELVAGE_STORE=sqlite:/var/lib/selvage/store.db

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
VOLUME /var/lib/selvage
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["selvage-healthcheck"]
STOPSIGNAL SIGTERM
ENTRYPOINT ["selvaged"]
