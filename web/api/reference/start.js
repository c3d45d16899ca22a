/** @type {(options: Record<string, unknown>) => void} */
const drawReference = Reflect.get(window, "SwaggerUIBundle");

/**
 * Puts the routes that everyone needs before the rest, which stay in the order of their paths.
 * @param {{get: (key: string) => string}} operation
 */
function rank(operation) {
  const path = operation.get("path");
  if (path === "/v1/urls") return operation.get("method") === "post" ? 0 : 1;
  return path.startsWith("/v1/urls/") ? 2 : 3;
}

/** @type {(a: Parameters<typeof rank>[0], b: Parameters<typeof rank>[0]) => number} */
const operationsSorter = (a, b) => rank(a) - rank(b);

drawReference({ url: "/v1/openapi.json", dom_id: "#reference", validatorUrl: null, defaultModelsExpandDepth: 0, operationsSorter });
