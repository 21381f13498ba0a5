# docs/guides/install.md says how to run this image.
ARG NODE_VERSION=22

# The full image has the compilers that better-sqlite3 needs if it cannot download its binary.
FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack --pack-destination /tmp

# The package as npm would install it, with the dependencies that the lockfile names.
# pg-boss is made one of them, so that the same image serves a cluster.
WORKDIR /opt/skillrail
RUN tar --extract --gzip --strip-components=1 --file /tmp/skillrail-*.tgz \
  && cp /src/package-lock.json . \
  && npm pkg set "dependencies.pg-boss=$(node --print "require('./package.json').peerDependencies['pg-boss']")" \
  && npm pkg delete devDependencies.pg-boss peerDependencies peerDependenciesMeta \
  && npm ci --omit=dev --ignore-scripts \
  && npm rebuild better-sqlite3

FROM node:${NODE_VERSION}-bookworm-slim
# Charts need a font for each script in their labels. tini reaps the processes that scripts leave.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends tini \
    fonts-liberation fonts-nanum fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/skillrail /opt/skillrail
RUN ln -s /opt/skillrail/dist/cli/main.js /usr/local/bin/skillrail \
  && install -d -o node -g node /project /project/data

# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /project
ENV HOST=0.0.0.0 PORT=3000
EXPOSE 3000
VOLUME /project/data

HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "skillrail"]
CMD ["start"]
