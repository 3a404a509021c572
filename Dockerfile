# Untested: it has not been built with a Docker engine.
FROM node:24-slim AS build
WORKDIR /backline
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
COPY --from=build /backline /backline
# A volume mounted here takes this folder's mode, so the image can run as whoever owns the desk.
RUN mkdir -m 1777 /cache
USER node
WORKDIR /desk
ENV NODE_ENV=production XDG_CACHE_HOME=/cache OPS_HOST=0.0.0.0 OPS_PORT=9464
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/backline/bin/backline.js"]
CMD ["start"]
