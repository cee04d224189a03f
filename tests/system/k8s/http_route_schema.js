// Prints the schema of an HTTPRoute's spec. The package has it from the definitions of Gateway API
// 1.0.0; its version 2 holds only compiled validators, which do not mind an unknown field.
import { HTTPRoute } from "@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/HTTPRoute";

try {
  new HTTPRoute({}).validate();
} catch ({ errors: [missingSpec] }) {
  // The schema is not exported, but an error carries it.
  console.log(JSON.stringify(missingSpec.parentSchema.properties.spec));
}
