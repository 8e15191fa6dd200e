# For rented GPUs. NVIDIA's container runtime brings the driver, which is all that Corella needs.
#   scripts/package linux
#   docker build --file packaging/Dockerfile --tag corella build-package
#   docker run --gpus all --restart unless-stopped --env CORELLA_POOL=HOST:PORT --env CORELLA_USER=WALLET.RIG corella
FROM debian:12-slim

RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --user-group miner
COPY corella_*_amd64.deb /tmp/
RUN dpkg --install /tmp/corella_*_amd64.deb

ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
# The health check goes by this variable, so change the port here and not with a flag.
ENV CORELLA_API_PORT=8020
HEALTHCHECK CMD curl --fail --silent --max-time 5 --noproxy '*' "http://127.0.0.1:${CORELLA_API_PORT##*:}/live"
USER miner
ENTRYPOINT ["corella"]
CMD ["mine"]
