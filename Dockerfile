FROM node:26-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json tsconfig.build.json tsconfig.browser.json ./
COPY src src
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:26-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
ENV NODE_ENV=production CITEWIRE_HOME=/state CITEWIRE_MODELS=/models
RUN mkdir /state /models && chown node:node /state /models
USER node
EXPOSE 8420
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve", "--config", "/etc/citewire/citewire.yaml"]
