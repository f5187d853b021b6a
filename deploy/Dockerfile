# Untested: this image has never been built. From the repository's root:
#   docker build -f deploy/Dockerfile -t skillmoat .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /package && npm pack --pack-destination /package

# The server alone. It has no git, tmux or agent, so runners are paired from other machines.
FROM node:22-bookworm-slim
RUN --mount=type=bind,from=build,source=/package,target=/package \
    npm install --global --ignore-scripts /package/skillmoat-*.tgz \
    && npm cache clean --force \
    && install -d -o node -g node -m 700 /data
USER node
ENV XDG_DATA_HOME=/data
VOLUME /data
EXPOSE 7480
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["node", "-e", "fetch('http://127.0.0.1:7480/api/v1/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["skillmoat", "serve", "--host", "0.0.0.0", "--no-runner"]
