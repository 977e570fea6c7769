# A desktop worker. Build it from the top of the repository: docker build -f docker/Dockerfile .
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
# The applications that your packs drive, as Debian's packages.
ARG APPLICATIONS=""
WORKDIR /opt/reprise
COPY --from=build /source/package.json ./
COPY --from=build /source/scripts/setup scripts/setup
RUN node --input-type=module --eval " \
    import { desktopPackages, ensureSystemPackages } from './scripts/setup/system-packages.js'; \
    const applications = process.env.APPLICATIONS.split(' ').filter(Boolean); \
    ensureSystemPackages([...desktopPackages, 'ca-certificates', ...applications], true);" \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -m 1777 /tmp/.X11-unix \
  && install -d -m 700 -o node -g node /home/node/.reprise \
  && ln -s /opt/reprise/bin/reprise /usr/local/bin/reprise
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/dist dist
COPY --from=build /source/bin bin
COPY --from=build /source/docker/entry.sh docker/
USER node
WORKDIR /home/node
ENV LANG=C.UTF-8
# It holds the desktop's identity and its applications' settings.
VOLUME /home/node/.reprise
ENTRYPOINT ["/opt/reprise/docker/entry.sh"]
