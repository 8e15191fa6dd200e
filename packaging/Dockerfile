# For rented GPUs. NVIDIA's container runtime brings the driver, which is all that Corella needs.
#   scripts/package linux
#   docker build --file packaging/Dockerfile --tag corella build-package
#   docker run --gpus all --restart unless-stopped corella --pool HOST:PORT --user WALLET.RIG
FROM debian:12-slim

RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --user-group miner
COPY corella_*_amd64.deb /tmp/
RUN dpkg --install /tmp/corella_*_amd64.deb

ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER miner
ENTRYPOINT ["corella"]
CMD ["--help"]
