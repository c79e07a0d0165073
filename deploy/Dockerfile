# From the repository's root: docker build --file deploy/Dockerfile --tag tabane .
FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --profile dist --locked && cp target/dist/tabane /tabane

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home tabane \
    && install --directory --owner tabane --mode 700 /data
COPY --from=build /tabane /usr/local/bin/tabane
USER tabane
WORKDIR /data
ENV TABANE_DATA_DIR=/data TABANE_MODEL_CACHE=/data/models
VOLUME /data
ENTRYPOINT ["tabane"]
CMD ["run"]
