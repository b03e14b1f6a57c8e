# The replicas' configuration for compose.yaml. They will not start until it has a key:
#   npx citewire serve key NAME --config deploy/citewire.yaml
host: 0.0.0.0
publicUrl: https://localhost:8443
tls: proxy
docs: /docs
push:
  secrets: ["${PUSH_SECRET}"]
